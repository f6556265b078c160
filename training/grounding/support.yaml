# Invented texts and claims about them. Model-labelled.
- context: |
    # Plans and pricing

    Every Notewren plan includes unlimited notes and apps for desktop and mobile.

    | Plan | Price per user per month | Storage | Version history | Support |
    |---|---|---|---|---|
    | Free | $0 | 2 GB | 7 days | Community forum |
    | Plus | $8 | 50 GB | 90 days | Email |
    | Team | $15 | 500 GB | 1 year | Email and chat |

    ## Paying yearly
    Pay for a year in advance and you get 20% off the prices above. We accept credit and debit cards on all paid plans. Payment by invoice is available to Team customers with at least 25 users.

    ## Trying before you buy
    New accounts can try Team for 14 days without entering a card. When the trial ends, your workspace moves to Free unless you choose a paid plan. Nothing is deleted, but you cannot upload new files while you are over the storage limit.

    ## Changing plan
    Upgrades take effect at once, and we charge only for the days left in the current period. Downgrades take effect at your next renewal. Only the workspace owner can change the plan.

    ## Discounts
    Students and teachers get Plus at half price after verifying a school email address. Registered charities should contact our sales team. Discounts cannot be combined with each other. All prices exclude sales tax, which is worked out from your billing address.

    Receipts are emailed to the owner after every payment and can also be downloaded from the billing page.
  supported:
  - "The Plus plan costs $8 a month for each user and comes with 50 GB of storage."
  - "Yes, you can try Team for two weeks without giving card details."
  - "If you downgrade, the change won't apply until your subscription next renews."
  - "You'll need the Team plan if you want chat support."
  - "Annual billing takes a fifth off the price."
  unsupported:
  - "On Plus, you can go back through a full year of version history."
  - "Any Team customer can choose to pay by invoice."
  - "You can add extra storage for $2 per 10 GB."
  - "Yes, students can stack their discount with other discounts."
  - "When the trial is over, files above the Free limit are removed from your workspace."
- context: |
    # Returns and refunds

    Changed your mind? You can return most Fernhollow items within 30 days of delivery, as long as they are unworn and still have their tags.

    ## What we cannot take back
    - Earrings and swimwear, for hygiene reasons
    - Anything that has been personalised
    - Gift cards

    These exclusions do not apply if the item is faulty.

    ## How to return by post
    1. Open **My orders** and select the items.
    2. Choose a reason and download the label.
    3. Pack the items and leave the parcel at any ParcelNest point.

    We deduct £3.50 from your refund for the label. Returns are free for Fernhollow Circle members and for faulty goods. Keep your drop-off receipt until the refund arrives.

    ## Returning in a shop
    Bring the item and your order confirmation to any of our shops, except outlet stores. There is no charge for this.

    ## Getting your money back
    We refund the original payment method within five working days of receiving the parcel. Your bank may take a few more days to show it. The original delivery charge is refunded only when you send back the whole order. If the item was a gift, we issue store credit, and the buyer is not told.

    ## Exchanges
    We do not offer exchanges by post. Please return the item and place a new order. Sale items follow the same rules as everything else, but the window is 14 days. Customers outside the UK must arrange and pay for their own return postage.
  supported:
  - "You have 14 days to send back something you bought in the sale."
  - "Yes, a personalised item can be returned if it's faulty."
  - "Circle members don't pay the £3.50 label charge."
  - "If you return a gift, you'll get store credit and the person who bought it won't be informed."
  - "You can't swap an item by post, so you would need to return it and order again."
  unsupported:
  - "You can take your return to any Fernhollow shop, including the outlets."
  - "The 30-day return period starts on the day you place your order."
  - "Your delivery charge is refunded even if you only send back part of the order."
  - "You need to upload a photo of the item before you can download the label."
  - "Overseas customers pay a flat £12 for return postage."
- context: |
    # Setting up two-step verification

    Two-step verification adds a second check when you sign in to Vaultmere. It is optional for ordinary members and required for administrators.

    ## Turn it on
    1. Select your avatar, then **Settings > Security**.
    2. Choose **Add a method**.
    3. Pick an authenticator app, a hardware key or text message.
    4. Enter the six-digit code, or touch your key, to confirm.

    We recommend an app or a key. Text messages are available only for phone numbers in the United States and Canada. You can register up to five methods.

    ## Recovery codes
    After setup we show you ten recovery codes. Each works once. Store them somewhere safe, because we will not show them again. Generating a new set cancels the old one.

    ## Trusted devices
    Tick **Remember this device** to skip the second step for 30 days. Changing your password clears all remembered devices. Do not use this option on a shared computer.

    ## If you are locked out
    Try a recovery code first. If you have none, ask an administrator in your organisation to reset your methods. Our support team cannot do this for members of an organisation. Owners of personal accounts can submit a recovery request, which takes up to three business days to review.

    After six wrong codes in a row, sign-in is paused for 15 minutes. If your codes keep being rejected, check that the clock on your phone is set automatically, since a difference of even a minute can make them invalid.
  supported:
  - "Administrators have to use two-step verification, but regular members can choose."
  - "You get ten single-use recovery codes when you set it up."
  - "If you change your password, your devices will no longer be remembered."
  - "No, you can't receive codes by text on a number outside the US or Canada."
  - "Entering six incorrect codes in a row blocks sign-in for a quarter of an hour."
  unsupported:
  - "You must use either an authenticator app or a hardware key."
  - "You can look up your existing recovery codes at any time under Security."
  - "Your old recovery codes keep working after you generate new ones."
  - "To recover a personal account, you'll have to send a copy of your passport."
  - "A remembered device lets you skip the second step for 15 days."
- context: |
    # Baggage on Skylark Air

    Your allowance depends on the fare you bought.

    | Fare | Under-seat bag | Cabin bag | Checked bags |
    |---|---|---|---|
    | Light | Included | €18 | €30 each |
    | Standard | Included | Included | One, up to 20 kg |
    | Flex | Included | Included | Two, up to 23 kg each |

    Cabin bags must be no larger than 55 x 40 x 20 cm and weigh no more than 8 kg. Bags found to be too big at the gate go in the hold for a fee of €55.

    ## Adding bags
    You can add bags in **Manage booking** until three hours before departure. Bag fees are not refundable unless we cancel the flight. Excess weight costs €11 per kilo at the airport, and no single bag may be heavier than 32 kg. Passengers on the same booking may pool their checked allowance.

    ## Children
    A pushchair and a car seat travel free for each child under five. Infants who sit on a lap have no checked allowance of their own.

    ## Special items
    - Bicycles cost €45 each way and must be boxed.
    - Wheelchairs and other mobility aids are free; tell us 48 hours ahead.
    - Spare lithium batteries must be carried in the cabin.

    ## Damaged or missing bags
    Report damage within seven days of landing. A bag is treated as lost when it has been missing for 21 days.

    Please keep your bag tag and boarding pass, as we will ask for both.
  supported:
  - "With a Light fare, a cabin bag costs an extra €18."
  - "Yes, you can share your checked allowance with someone on the same booking."
  - "Spare lithium batteries aren't allowed in your checked luggage."
  - "You can bring a bike for €45 per direction, provided it's in a box."
  - "You have a week after landing to tell the airline about a damaged bag."
  unsupported:
  - "The Standard fare includes one checked bag of up to 23 kg."
  - "You can get your bag fee back if you decide to cancel your trip."
  - "Pushchairs are carried free of charge for children of any age."
  - "If your bag is lost, the airline pays you €50 a day for essentials."
  - "An oversized cabin bag will be put in the hold at the gate for €30."
- context: |
    # Rate limits

    The Parcelwise API limits how many requests each account can make. Limits apply to the account as a whole, not to individual keys.

    - **Sandbox:** 30 requests per minute
    - **Starter:** 120 requests per minute
    - **Scale:** 1,000 requests per minute

    Every response includes an `X-Limit-Remaining` header. When you go over the limit, we return status `429` with a `Retry-After` header giving the wait in seconds. Rejected requests are not billed. We suggest retrying with exponential backoff.

    ## Batches
    The `/labels/batch` endpoint accepts up to 200 shipments and counts as a single request. It is not available in the sandbox. If one shipment in a batch is invalid, the others are still processed.

    ## Pagination
    List endpoints return 25 records by default. Set `page_size` to get as many as 100. Cursors expire after one hour.

    ## Webhooks
    Webhook deliveries do not count towards your limit, so prefer them to polling. Your endpoint must use HTTPS and answer within ten seconds. We retry a failed delivery eight times over 24 hours, then disable the webhook and email the account owner.

    ## Asking for more
    Scale customers can request a temporary increase for busy periods by opening a ticket at least five business days ahead. Tell us the dates and the peak traffic you expect. Increases last for up to 30 days.

    ## Idempotency
    You may send an `Idempotency-Key` header with any POST request, so that a retry does not create a second label. We remember each key for 48 hours.
  supported:
  - "Creating more API keys won't raise your limit, because it's counted per account."
  - "You aren't charged for requests that are rejected with a 429."
  - "You can send up to 200 shipments in one batch, and it uses just one request."
  - "Your webhook endpoint has ten seconds to respond."
  - "Lists come back 25 records at a time unless you set a different page size."
  unsupported:
  - "The Starter plan allows 1,000 requests a minute."
  - "One invalid shipment causes the whole batch to be rejected."
  - "Every POST request must include an Idempotency-Key header."
  - "Starter customers can get a temporary increase by opening a ticket five business days ahead."
  - "Webhook payloads are signed and limited to 256 KB."
- context: |
    # Brewmont K40 coffee machine: cleaning and care

    Always unplug the machine and let it cool before cleaning the outside. Never put the main unit in water.

    ## Every day
    Empty the drip tray and the grounds drawer. Both can go in the dishwasher. Wash the water tank by hand. Wipe the steam wand straight after use.

    ## Every week
    Open the side door, press the two red tabs and pull out the brew unit. Rinse it under warm water without soap, and let it dry in the air.

    ## Descaling
    The orange light flashes when descaling is due, which is about every three months, or sooner in hard-water areas. The cycle takes 25 minutes.

    1. Remove the water filter, if one is fitted.
    2. Pour one sachet of descaler into the tank and fill it to the MAX line.
    3. Put a one-litre jug under the spout.
    4. Hold the **Rinse** button for five seconds.
    5. When the machine beeps, refill the tank with fresh water and press **Rinse** again.

    Do not use vinegar, as it damages the seals.

    ## Water filter
    The filter is optional. If you use one, replace it every two months or after 50 litres, whichever comes first.

    ## Warning lights
    - Steady blue: the tank is empty
    - Steady red: the grounds drawer is full
    - Flashing red: the brew unit is not seated properly

    ## Warranty
    The machine is covered for two years of household use. Damage caused by limescale is not covered.
  supported:
  - "Yes, the drip tray is dishwasher safe, but the tank should be washed by hand."
  - "To start descaling, keep the Rinse button pressed for five seconds."
  - "You shouldn't descale with vinegar because it harms the seals."
  - "A flashing red light means the brew unit isn't in place correctly."
  - "No, the two-year warranty doesn't extend to limescale damage."
  unsupported:
  - "Clean the brew unit once a week with warm, soapy water."
  - "The machine needs a water filter, which must be changed every two months."
  - "After adding the descaler, leave it to soak for an hour before you begin."
  - "A steady blue light tells you that it's time to descale."
  - "You can extend the warranty to three years by registering online."
- context: |
    # Freezing or cancelling your membership

    ## Cancelling
    Monthly members of Ironleaf Gyms can cancel at any time with 30 days' notice. Use the app or speak to reception. We cannot accept cancellations by phone. Stopping your direct debit does not end your membership.

    Annual members commit to twelve months. You can leave early without a fee if you move more than 15 miles from any of our clubs, or if you are made redundant. We will ask for proof. In all other cases the early exit fee is £60.

    New members who change their mind within 14 days of joining get a full refund, including the £20 joining fee.

    ## Freezing
    You may freeze your membership for between one and three months in each calendar year. A freeze costs £5 a month and starts on your next billing date. It is free during pregnancy or with a doctor's note. You cannot use any club or attend classes while frozen. For annual members, the frozen months are added to the end of the contract.

    ## Missed payments
    If a payment fails, we try again after five days. If the second attempt also fails, your entry code stops working until the balance is paid. We do not charge late fees.

    ## Coming back
    Rejoin within six months of leaving and we will waive the joining fee. You will pay the monthly price in force at that time, which may be higher than your old one. Memberships are personal and cannot be transferred to somebody else.
  supported:
  - "You can cancel through the app or at reception, but not over the phone."
  - "Freezing is normally £5 a month, though it costs nothing if you have a doctor's note."
  - "If you're made redundant, you can end an annual contract early for free with proof."
  - "There's no late fee if one of your payments fails."
  - "You won't pay the £20 joining fee again if you return within half a year."
  unsupported:
  - "Annual members can leave without a fee whenever they move house."
  - "You can still go to classes while your membership is frozen."
  - "You can pause your membership for up to six months each year."
  - "Yes, you'll keep your old monthly rate if you rejoin within six months."
  - "After cancelling, you have to hand in your key fob to avoid a £10 charge."
- context: |
    # Sending money with Tallybank

    | Transfer type | Fee | Arrives | Daily limit |
    |---|---|---|---|
    | To another Tallybank customer | Free | Instantly | $10,000 |
    | Standard bank transfer | Free | 1 to 3 business days | $25,000 |
    | Domestic wire | $15 | Same business day | $100,000 |
    | International wire | $35 | 2 to 5 business days | $50,000 |

    Domestic wires must be submitted by 3 p.m. Eastern to go out the same day. We do not process wires on weekends or public holidays. Receiving a wire is always free, although the sender's bank may charge them.

    ## New accounts
    During your first 30 days, every type of transfer is limited to $2,000 a day.

    ## Cancelling
    You can cancel a standard transfer while its status is **Pending**. Open **Activity**, tap the transfer and choose **Cancel**. Transfers to other Tallybank customers cannot be reversed. International wires can be cancelled within 30 minutes for a full refund.

    ## Scheduled transfers
    Standard transfers can be set to repeat weekly or monthly. If there is not enough money in your account on the day, we skip that payment and notify you. We do not retry it.

    ## Staying safe
    The first time you pay someone new, we ask you to confirm in the mobile app. We will never phone you and ask you to move your money to another account.

    If you see a transfer that you do not recognise, lock your account in the app and message us straight away.
  supported:
  - "An international wire costs $35 and takes two to five business days."
  - "Tallybank doesn't charge you for incoming wires."
  - "If your account is less than 30 days old, you can send at most $2,000 a day by wire."
  - "Yes, you can stop a standard transfer as long as it still shows as pending."
  - "A scheduled payment is skipped if your balance is too low on the day."
  unsupported:
  - "You can send up to $25,000 a day to another Tallybank customer."
  - "A domestic wire goes out the same day no matter what time you submit it."
  - "You have 30 minutes to reverse a payment to another Tallybank customer."
  - "Currency conversion adds a 1.5% charge to international wires."
  - "If a scheduled transfer fails, the bank will try it again the next day."
- context: |
    # stashkit: backing up and restoring

    `stashkit` makes encrypted, incremental backups. It runs on Linux and macOS. Windows is not supported.

    ## Create a repository
    Run `stashkit init PATH`. You will be asked for a passphrase. If you lose it, your data cannot be recovered by anyone, including us.

    ## Make a backup
    Run `stashkit save FOLDER`. The first run copies everything; later runs store only the blocks that have changed.

    Options:
    - `--exclude PATTERN` skips matching files and may be given more than once.
    - `--dry-run` lists what would be saved without writing anything.
    - `--jobs N` sets the number of parallel uploads. The default is 4.
    - `--follow-links` follows symbolic links, which are otherwise stored as links.

    ## Restore
    `stashkit restore SNAPSHOT TARGET` writes a snapshot to the target folder. Use `latest` for the newest one. Existing files are left alone unless you pass `--overwrite`. To get back a single file, add `--only` and its path.

    ## Remove old snapshots
    `stashkit forget --keep 10` drops all but the ten newest snapshots. Disk space is not freed until you run `stashkit compact`. Backups cannot run while compaction is in progress.

    ## Check integrity
    We recommend running `stashkit verify` once a month. It exits with code 0 if all is well and code 3 if damage is found.

    ## Configuration
    Settings are read from `~/.config/stashkit.toml`. Command-line options take priority over the file. There is no built-in scheduler, so use cron or a similar tool for regular backups. Logs are written to standard error.
  supported:
  - "You can preview a backup without writing any data by adding --dry-run."
  - "By default, a restore won't replace files that already exist."
  - "After forgetting snapshots, you need to run compact to get the disk space back."
  - "No, there's no way to recover your backups if you forget the passphrase."
  - "It uploads with four parallel jobs unless you change that with --jobs."
  unsupported:
  - "Symbolic links are followed by default when you save a folder."
  - "Values in the config file override whatever you pass on the command line."
  - "You can set up nightly backups with the stashkit schedule command."
  - "You are required to run verify every month to keep the repository usable."
  - "Your passphrase has to be at least twelve characters long."
- context: |
    # Using your phone abroad

    Roaming is switched on for all Pebble Mobile pay-monthly customers. Pay-as-you-go customers need to turn it on in the app before they travel.

    ## Zones
    - **Zone A (38 countries):** use your normal minutes, texts and data for £2 a day. Data is capped at 20 GB a month, even on unlimited plans.
    - **Zone B (52 countries):** use your normal allowance for £6 a day, with data capped at 10 GB a month.
    - **Everywhere else:** calls cost £1.80 a minute, texts 50p and data £4 per MB.

    You pay the daily charge only on days when you make a call, send a text or use data. A day runs for 24 hours from first use. Receiving texts is free everywhere. Customers on the Voyager plan pay no daily charge in Zone A.

    ## Spending cap
    We stop your data when roaming charges reach £45 in a billing month. You can raise or remove this cap in the app. We text you at 80% and again at 100%.

    ## Ships and planes
    Networks at sea and in the air are not part of any zone and can be very expensive. We suggest using flight mode.

    ## Long stays
    Roaming is meant for holidays and short trips. If you spend more than 60 days abroad in any four months, we may suspend it, after giving you two weeks' warning.

    ## Lost phones
    Calls to our help line are free from any country. Tell us straight away so that we can block your SIM.
  supported:
  - "Roaming in Zone B costs £6 for each day that you use your phone."
  - "Even with an unlimited plan, you can only use 20 GB a month in Zone A."
  - "You won't be charged for incoming texts, wherever you are."
  - "If you're on pay as you go, enable roaming in the app before your trip."
  - "Yes, the £45 spending cap can be increased or switched off."
  unsupported:
  - "Voyager customers don't pay a daily charge in either Zone A or Zone B."
  - "The daily charge resets at midnight local time."
  - "Your roaming will always be cut off without notice after 60 days abroad."
  - "You can buy a seven-day Zone A pass for £10."
  - "Using your phone on a cruise ship is billed at the Zone B rate."
- context: |
    # Your data and how long we keep it

    This page explains what happens to the information that you store in Formlark.

    ## Where it lives
    You choose a region, Europe or North America, when you create your account. The region cannot be changed afterwards. Data is encrypted in transit and at rest. We do not sell personal information or use form responses for advertising.

    ## Deleting things
    - Deleted forms stay in the trash for 30 days, and you can restore them during that time.
    - Individual responses are deleted immediately and cannot be restored.
    - Backups are overwritten within 90 days.

    ## Exporting
    Any editor can export responses as CSV or Excel. A full account export, including uploaded files, can be requested only by the owner. We email a link when it is ready, usually within a day. The link works for seven days.

    ## Closing your account
    Go to **Account > Privacy > Close account** and enter your password. You must cancel any paid subscription first. There is a 14-day grace period, during which signing in reopens the account. After that, we erase everything except invoices, which the law requires us to keep for six years.

    ## Inactive accounts
    Free accounts with no sign-in for 24 months are closed. We send two reminders beforehand. Paid accounts are never closed for inactivity.

    ## Questions
    Business customers can download a signed data processing agreement from the billing page. For anything else, write to our privacy officer, who will reply within one month.
  supported:
  - "No, you can't move your account to a different region once it's been created."
  - "You can get a deleted form back from the trash for up to 30 days."
  - "Only the account owner can ask for a complete export with uploaded files."
  - "If you sign in within two weeks of closing your account, it will be reopened."
  - "A free account is shut after two years without a sign-in."
  unsupported:
  - "Deleted responses go to the trash, where you can restore them for 30 days."
  - "Closing your account automatically cancels your paid subscription."
  - "All of your data, including invoices, is erased after the grace period."
  - "The download link for your export stays valid for 14 days."
  - "You can export responses as CSV, Excel or PDF."
- context: |
    # Making a claim on your pet insurance

    ## What each policy pays

    | Policy | Vet fees per year | Excess per condition | Dental illness |
    |---|---|---|---|
    | Basic | £2,000 | £150 | No |
    | Classic | £6,000 | £100 | No |
    | Complete | £12,000 | £75 | Yes |

    Once your pet turns nine, you also pay 20% of each bill after the excess.

    ## Waiting periods
    Cover for accidents begins 48 hours after your Pawhaven policy starts. Cover for illness begins after 14 days. We waive both if you switch from another insurer with no gap.

    ## What is never covered
    - Conditions your pet had before the policy began
    - Vaccinations, flea treatment and neutering
    - Pregnancy and breeding

    ## How to claim
    Submit the claim online within 90 days of treatment, attaching an itemised invoice. For a first claim we also need your pet's full medical history. You can use any registered vet. We can pay the vet directly if the practice agrees; otherwise we pay you. Most claims are settled in ten working days.

    For treatment expected to cost more than £1,500, you may ask us to approve it in advance. Never delay emergency care to wait for us.

    ## If you disagree
    You can ask for a review within six months of our decision. A different assessor will look at the claim.

    You can follow the progress of a claim in your online account, and we will email you if we need anything more from you.
  supported:
  - "The Classic policy pays up to £6,000 a year in vet fees, with a £100 excess for each condition."
  - "Dental illness is only covered on the Complete policy."
  - "There's no waiting period if you come straight from another insurer without a break."
  - "You can take your pet to whichever registered vet you like."
  - "No, routine vaccinations aren't included in any of the policies."
  unsupported:
  - "You must get approval in advance for any treatment over £1,500."
  - "Illnesses are covered from 48 hours after the policy starts."
  - "Pawhaven always pays your vet directly, so you never have to pay up front."
  - "You have six months from the date of treatment to send in a claim."
  - "You get a 10% discount when you insure a second pet on the same policy."
- context: |
    # Roles and permissions

    Everyone in a Boardwick workspace has one of four roles.

    - **Owner:** manages billing and can delete the workspace. There is exactly one.
    - **Admin:** invites and removes people, installs integrations and can see all boards, including private ones.
    - **Member:** creates boards and edits those to which they have been added.
    - **Guest:** views and comments on specific boards, but cannot edit cards.

    Guests are free and do not use a seat. You can have up to five guests for each paid seat.

    ## Inviting people
    Go to **Workspace > People > Invite** and enter one or more email addresses. Invitations expire after ten days and can be resent. New people join as Members unless you pick another role. You are billed for a seat only once the invitation is accepted.

    ## Removing people
    When you remove somebody, they lose access immediately. Their cards and comments stay, and their open tasks become unassigned. The empty seat remains on your bill until you reduce the seat count on the billing page.

    ## Transferring ownership
    The Owner can hand over the workspace to any Admin. The new Owner must accept by email within 72 hours. The previous Owner then becomes an Admin. If your Owner has left the company, contact support from an address on the same domain.

    ## Enterprise features
    Custom roles, single sign-on and the audit log are available on the Enterprise plan only. The audit log keeps events for 18 months and can be exported as JSON.
  supported:
  - "Guests can leave comments, but they aren't able to change cards."
  - "Yes, admins can view private boards."
  - "You don't pay for an invited person until they accept."
  - "Removing someone doesn't delete the comments they wrote."
  - "You'll need the Enterprise plan to use single sign-on."
  unsupported:
  - "Your bill goes down automatically as soon as you remove a member."
  - "The Owner can transfer the workspace to any member or guest."
  - "An invitation is valid for 72 hours, after which you can resend it."
  - "You can invite an unlimited number of guests for free."
  - "When a person is removed, their open tasks are reassigned to the board's creator."
- context: |
    # Renting with Roadfinch: common questions

    **How old do I have to be?**
    Drivers must be at least 21 and have held a licence for a year. Those under 25 pay a young driver fee of $22 a day and cannot rent vans or luxury cars.

    **What should I bring?**
    Your physical driving licence and a credit card in the main driver's name. We accept debit cards for the final payment but not for the deposit.

    **How much is the deposit?**
    We hold $250, or $600 for luxury cars. The hold is released within seven days of your return.

    **Can somebody else drive?**
    Extra drivers cost $12 a day each and must be present at pick-up. A spouse or domestic partner drives for free.

    **What about fuel?**
    Return the car with a full tank. Otherwise we charge for the missing fuel plus a $20 service fee. Electric cars should come back at least 70% charged.

    **Is mileage limited?**
    Cars have unlimited mileage. Vans include 150 miles a day, then cost 30 cents a mile.

    **What if I am late?**
    There is a grace period of 45 minutes. After that we charge for another day.

    **Can I cancel?**
    Prepaid bookings can be cancelled free of charge up to 48 hours before pick-up. Later than that, we keep the price of one day. Pay-at-counter bookings can always be cancelled for free.

    **Are pets allowed?**
    Yes, in a carrier. Smoking is forbidden in all of our vehicles and leads to a $200 cleaning charge.
  supported:
  - "A 23-year-old can rent a car but will pay an additional $22 per day."
  - "You can't use a debit card for the deposit."
  - "There's no charge for adding your spouse as a driver."
  - "If you bring the car back more than 45 minutes late, you'll be billed for an extra day."
  - "Yes, your pet can come along as long as it travels in a carrier."
  unsupported:
  - "All Roadfinch vehicles, vans included, come with unlimited mileage."
  - "The deposit for a luxury car is $250 and is released within a week."
  - "Electric cars have to be returned fully charged."
  - "You can cancel a prepaid booking for free at any time before pick-up."
  - "You can drop the car off at a different branch for a $75 fee."
- context: |
    # Hearthlink thermostat: installation and troubleshooting

    ## Before you start
    The thermostat works with most 24-volt heating and cooling systems. It does not work with high-voltage baseboard heaters. It needs a C wire; if you do not have one, use the adapter in the box. Switch off the power at the breaker before touching any wires. Most people finish in 40 minutes, and professional fitting is optional.

    ## Connecting
    1. Install the Hearthlink app and create an account.
    2. Tap **Add device** and scan the code on the display.
    3. Choose your Wi-Fi network. Only 2.4 GHz networks are supported.

    If the internet goes down, the thermostat keeps following its schedule, but you cannot control it from your phone.

    ## Features
    - **Away mode** lowers the temperature when every registered phone has left home.
    - **Room sensors** are sold separately. You can pair up to six.
    - **Screen lock** prevents changes without a four-digit PIN.

    ## Error codes
    - E1: no power on the R wire
    - E4: a room sensor has a low battery
    - E7: the unit is too hot; move it out of direct sunlight

    ## Restarting and resetting
    To restart, hold the dial for ten seconds. Your settings are kept. To erase everything, choose **Settings > Factory reset** on the thermostat itself. This cannot be done from the app.

    Software updates install automatically overnight. Energy reports arrive by email each month and need no subscription. Up to eight people can share control of one home.

    The serial number is printed on the back of the display.
  supported:
  - "No, the thermostat can't connect to a 5 GHz network."
  - "If you don't have a C wire, you can use the adapter that's included."
  - "Your schedule carries on running during an internet outage."
  - "E4 means that one of your room sensors is running low on battery."
  - "Holding the dial for ten seconds restarts it without wiping your settings."
  unsupported:
  - "The thermostat has to be fitted by a professional installer."
  - "You can do a factory reset from the Settings menu in the app."
  - "Away mode turns the heating down as soon as any one person leaves the house."
  - "You can pair as many as eight room sensors with it."
  - "Once you've scanned the code, enter the serial number to activate the device."
- context: |
    # Selling on Craftmoor: fees and payouts

    Opening a shop is free. You pay only when you list or sell.

    ## Fees
    - **Listing:** $0.25 per item. A listing lasts four months or until it sells.
    - **Commission:** 6% of the item price. We take no commission on shipping.
    - **Payment processing:** 3% plus $0.30 per order.

    Craftmoor Pro costs $19 a month, cuts the commission to 4% and includes 100 free listings each month.

    If you refund an order in full, we return the commission. Listing and processing fees are never returned.

    ## Payouts
    We pay out every Tuesday, provided that your balance is at least $20. Smaller balances roll over. Money goes to a bank account in the country where your shop is registered; we cannot pay to digital wallets. For your first 60 days, the money from each sale is held until tracking shows that it was delivered.

    After you change your bank details, payouts are paused for five days as a precaution.

    ## What you can sell
    Items must be handmade by you, or vintage and at least 25 years old. Craft supplies are also welcome. Food, alcohol and weapons are not allowed.

    ## Taking a break
    Holiday mode hides your listings for as long as you like. You still have to send any orders that were placed before you turned it on.

    ## Tax
    We collect sales tax from buyers where the law requires it. You remain responsible for declaring your own income. Annual statements are ready each January.
  supported:
  - "With Pro, you pay $19 a month and your commission drops from 6% to 4%."
  - "Shipping costs aren't subject to commission."
  - "Payouts are sent weekly on Tuesdays if you have $20 or more in your balance."
  - "You can sell vintage goods as long as they're 25 years old or older."
  - "Updating your bank account puts payouts on hold for five days."
  unsupported:
  - "When you give a full refund, all of your fees are returned to you."
  - "Yes, you can have your earnings sent to a digital wallet."
  - "Each listing costs $0.30 and stays up for four months."
  - "Holiday mode can be left on for a maximum of 60 days."
  - "Homemade food can be sold if you upload a hygiene certificate."
- context: |
    # Courses, exams and certificates

    ## Access
    When you buy a single course on Learnquay, you keep it for life. With an All Access subscription, you can take any course for as long as you keep paying. Videos can be downloaded in the mobile app for offline viewing, but not on a computer.

    ## Exams
    Each course ends with a timed exam of 60 minutes. The pass mark is 75%. You get three attempts and must wait 24 hours between them. If you use all three, you can ask your instructor for one more. You may consult your notes during the exam. Learners with a disability can request extra time from our accessibility team.

    ## Certificates
    To earn a certificate, you must watch all of the lessons and pass the exam. Practice quizzes are optional and do not affect your result. Certificates are issued as PDF files at no charge and never expire. They remain yours if you cancel your subscription. They do not count as university credit. Free courses do not come with a certificate.

    The name on the certificate is taken from your profile. You can correct it once yourself; after that, contact support.

    ## Refunds
    Single courses can be refunded within 21 days if you have watched less than 30% of the lessons and have not taken the exam. Subscription payments are not refundable. Purchases made through an app store must be taken up with that store.

    ## Sharing
    Accounts are for one person. You may stream on two devices at once.
  supported:
  - "You need a score of at least 75% to pass the final exam."
  - "Yes, you keep your certificates after cancelling All Access."
  - "You can save videos for offline use on the mobile app only."
  - "You're allowed to look at your notes while taking the exam."
  - "Skipping the practice quizzes won't stop you from getting a certificate."
  unsupported:
  - "You can get a refund on any single course within 21 days, however much you've watched."
  - "If you fail the exam, you can retake it straight away."
  - "A printed certificate can be posted to you for $15."
  - "You'll receive a certificate for finishing a free course too."
  - "You can watch on up to three devices at the same time."
- context: |
    # Service level agreement

    This agreement applies to Nimbrel Hosting customers on the Business and Premier plans. Hobby plans have no uptime commitment.

    | Plan | Monthly uptime target | First reply to urgent tickets | Phone support |
    |---|---|---|---|
    | Business | 99.9% | 4 hours | No |
    | Premier | 99.99% | 30 minutes | Yes |

    ## Credits
    If we miss the target, you can claim a credit of 10% of that month's fee. If uptime falls below 99%, the credit is 25%, and below 95% it is 50%. Credits are applied to future invoices and are not paid in cash.

    Credits are not automatic. Open a ticket within 30 days of the end of the affected month, giving the dates and times of the outage. Your account must have no overdue invoices.

    ## What does not count as downtime
    - Planned maintenance announced at least 72 hours ahead
    - Problems caused by your own code or settings
    - Features marked as beta

    Planned maintenance takes place on Sundays between 02:00 and 05:00 UTC and will not exceed four hours in a month.

    ## Ending your contract
    If we miss the target in three consecutive months, you may end your contract without a penalty.

    ## Incident reports
    We post updates on our status page during every incident. Premier customers also receive a written analysis within five business days.

    You can subscribe to status updates by email or text message. We will give 60 days' notice of any change to this agreement.
  supported:
  - "No, the Hobby plan doesn't come with an uptime guarantee."
  - "On Premier, urgent tickets get a first response within half an hour."
  - "You have to open a ticket to receive a credit, as it isn't applied automatically."
  - "If uptime drops under 95%, you can claim half of that month's fee as credit."
  - "Outages in beta features aren't counted as downtime."
  unsupported:
  - "The Business plan has a monthly uptime target of 99.99%."
  - "You can choose to have your credit refunded to your card."
  - "You can leave without penalty if the target is missed in any three months of the year."
  - "Every customer is sent a written analysis within five business days of an incident."
  - "Premier includes phone support and a dedicated account manager."
