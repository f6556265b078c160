# Invented texts and claims about them. Model-labelled.
- context: |
    Minutes of the operations meeting, 14 March 2023
    Present: Helen Strake (chair), Omar Bellamy, Wei Tan, Lucy Ferrar (notes)
    Apologies: Dan Okoro

    1. Warehouse move. Omar reported that the lease on the Pellam unit was signed on 6 March. Racking will be installed in the week of 17 April and the move itself is planned for the first weekend in May. The budget stands at $240,000, of which $85,000 has been spent. Helen asked whether customers had been told. They have not; Lucy will draft a notice by 24 March.

    2. Late deliveries. Wei said that 7% of February orders arrived late, compared with 11% in January. Most of the remaining delays are in the northern region. It was agreed to try a second carrier there for 12 weeks. Wei will collect three quotes.

    3. Safety. There were two minor injuries last month, and neither led to time off. Forklift refresher training has been completed by 18 of the 22 drivers. The rest are booked for 28 March.

    4. Summer staffing. Omar proposed hiring 15 temporary packers. Helen felt that ten would be enough, given the new conveyor. No decision was reached, and the item was held over until Dan can present the sales forecast.

    5. Other business. The canteen will be closed on Friday for repairs. Wei thanked the night shift for their help with the stock count, which finished a day early and found no significant differences.

    The meeting closed at 11:20. The next one is on 11 April in the small boardroom.
  supported:
  - "The warehouse move has a $240k budget, and $85k of it has been used."
  - "The share of late orders fell by four percentage points between January and February."
  - "The team agreed to a twelve-week trial of another carrier in the north."
  - "Four drivers have yet to do their forklift refresher."
  - "Helen Strake chaired the meeting, and Dan Okoro did not attend."
  unsupported:
  - "The racking at the Pellam unit was installed on March 6."
  - "Omar is responsible for drafting the customer notice by March 24."
  - "The group decided to take on ten temporary packers for the summer."
  - "Deliveries in the north are running late because of a shortage of drivers."
  - "The canteen will be shut for a week while repairs are carried out."
- context: |
    From: Priya Raman
    To: Tom Ashdown
    Cc: Greta Moll
    Date: Tuesday 5 September 2023
    Subject: Corvane renewal

    Tom,

    I spoke to Luis at Corvane this morning. They are willing to renew for 24 months at $1,200,000 in total, which is 8% below their opening offer. In return they want to be paid annually in advance, where today we pay quarterly. They will add 50 extra seats at no charge, taking us to 450, but would not move on premium support, which remains $30,000 a year on top.

    The offer is open until 22 September. Our current contract ends on 31 October.

    Greta has read the draft and has one objection: the new terms let Corvane use subcontractors without telling us. She will send them revised wording tomorrow. Because the total is above $1,000,000, we will also need Marianne's signature as finance director. I have not approached her yet.

    Could you confirm by Friday whether your team really needs premium support? We raised only six urgent tickets last year.

    Priya

    From: Tom Ashdown
    Date: Wednesday 6 September 2023

    Thanks, Priya, that is better than I expected. Let's drop premium support. I would like to keep the test environment, though, so please check that it is still included. I did look at Halden Systems as an alternative, but moving would take about nine months and we do not have the people. I am away from 11 to 15 September, and Sasha can answer any technical questions while I am out.

    Tom
  supported:
  - "Corvane has offered a two-year renewal for $1.2m."
  - "Tom decided against keeping premium support."
  - "Greta objects to a term that allows Corvane to subcontract without notice."
  - "The deal would bring the seat count to 450, with fifty of those added for free."
  - "The finance director has to sign because the contract is worth over a million dollars."
  unsupported:
  - "The renewal will cost $1.2 million per year."
  - "Marianne has already approved the new Corvane contract."
  - "Corvane's offer expires on October 31."
  - "Tom ruled out Halden Systems because its product was more expensive."
  - "Under the new terms, payments would switch from annual to quarterly."
- context: |
    COMMERCIAL LEASE: PRINCIPAL TERMS

    This lease is made on 1 June 2022 between Ashgrove Estates Limited (the Landlord) and Tindle Design Limited (the Tenant) for the third floor of 18 Weaver Street, comprising 4,200 square feet.

    1. Term. Five years, beginning on 1 July 2022.

    2. Rent. £96,000 a year, payable quarterly in advance. No rent is due for the first three months. The rent increases by 3% on each anniversary of the start date.

    3. Deposit. The Tenant shall pay £24,000 on signing. The Landlord shall return it, less any lawful deductions, within 30 days after the lease ends.

    4. Repairs. The Landlord shall maintain the roof, structure and lifts. The Tenant shall keep the interior in good condition and redecorate in the final year.

    5. Insurance. The Landlord shall insure the building. The Tenant shall insure its own contents and hold public liability cover of at least £5,000,000.

    6. Alterations and subletting. The Tenant may put up removable partitions without consent. Structural changes are prohibited. The Tenant may not sublet without the Landlord's written consent, which shall not be unreasonably withheld.

    7. Break. The Tenant may end this lease on the third anniversary of the start date by giving six months' written notice, provided that no rent is outstanding. The Landlord has no equivalent right.

    8. Access. The Landlord may enter on 48 hours' notice, or without notice in an emergency.

    9. Parking. The Tenant has the use of four spaces in the rear yard at no additional cost.
  supported:
  - "Tindle Design is renting the third floor from Ashgrove Estates for five years from July 2022."
  - "The starting rent is £96k a year, and it goes up three percent annually."
  - "Looking after the lifts is the landlord's job."
  - "The tenant needs at least £5m of public liability insurance."
  - "In an emergency, the landlord can come in without warning."
  unsupported:
  - "Either party can end the lease after three years with six months' notice."
  - "The rent is paid monthly in advance, after a three-month free period."
  - "Tindle Design is responsible for insuring the building."
  - "The lease covers 4,200 square metres at 18 Weaver Street."
  - "The £24,000 deposit will be kept in an interest-bearing account."
- context: |
    Marlow Tools: note to the board on the second quarter of 2024

    Revenue for the three months to 30 June was $18,400,000, up 6% on the same quarter last year. Online sales grew by 21% to $5,100,000, while sales through dealers were broadly flat. Exports fell by 9% following the loss of a distributor in the south.

    Gross margin narrowed from 41% to 38%, mainly because of higher steel prices. Operating expenses were $5,300,000, some $200,000 under budget, as several vacancies went unfilled. Net profit was $1,150,000, against $1,400,000 a year ago.

    Cash at the end of the quarter was $7,600,000. We repaid $500,000 of the term loan in May, leaving $3,000,000 outstanding. Customers are taking longer to pay: the average is now 52 days, compared with 45 in March. One dealer, Brack Hardware, owes $310,000 and has asked for a payment plan. We have not yet made a provision against this debt.

    Inventory rose to $9,200,000 as we built up stock for the cordless range, which is due to launch in October.

    Management intends to raise list prices by 4% from 1 September. The full-year revenue forecast is unchanged at $75,000,000, but we have lowered the profit forecast to $5,000,000. The board is asked to approve an interim dividend of 12 cents a share at its meeting on 25 July.

    Headcount at the end of June was 312. These figures have not been audited. The auditors will begin their interim visit in November, and a fuller report on working capital will follow next month.
  supported:
  - "Second-quarter revenue rose six percent year on year to $18.4m."
  - "Dearer steel was the main reason that gross margin dropped to 38%."
  - "Net profit was down from $1.4 million to $1.15 million."
  - "The company still owes $3m on its term loan after a half-million-dollar repayment."
  - "A 4% price rise is planned for the start of September."
  unsupported:
  - "Exports grew by nine percent during the quarter."
  - "Online sales reached $5.1m thanks to a redesigned website."
  - "The board has approved an interim dividend of twelve cents per share."
  - "Management cut its full-year revenue forecast to $75 million."
  - "Operating expenses came in about $200k over budget."
- context: |
    Open purchase orders, exported 3 April 2024

    order: PO-4411; supplier: Dunnet Packaging; item: cartons; quantity: 12,000; total: $8,400; ordered: 2024-03-04; due: 2024-03-25; status: delivered; buyer: Ana Silva; note: 300 cartons arrived wet, credit requested

    order: PO-4412; supplier: Kestrel Metals; item: aluminium sheet; quantity: 2,500 kg; total: $11,750; ordered: 2024-03-06; due: 2024-04-10; status: in transit; buyer: Joel Marsh; note: none

    order: PO-4413; supplier: Brightline Office; item: chairs; quantity: 40; total: $9,600; ordered: 2024-03-11; due: 2024-04-02; status: delayed; buyer: Ana Silva; note: supplier now promises 19 April

    order: PO-4414; supplier: Norvane Robotics; item: welding arm; quantity: 1; total: $145,000; ordered: 2024-03-15; due: 2024-07-01; status: awaiting approval; buyer: Ruth Ekdal; note: 30% deposit payable once approved

    order: PO-4415; supplier: Kestrel Metals; item: steel rod; quantity: 800 kg; total: $2,080; ordered: 2024-03-18; due: 2024-03-29; status: cancelled; buyer: Joel Marsh; note: duplicate of an earlier order

    order: PO-4416; supplier: Safehand Supplies; item: gloves; quantity: 600 pairs; total: $1,500; ordered: 2024-03-21; due: 2024-03-28; status: delivered; buyer: Ruth Ekdal; note: invoice paid 2 April

    order: PO-4417; supplier: Tolland Chemicals; item: degreaser; quantity: 200 litres; total: $3,200; ordered: 2024-03-27; due: 2024-04-15; status: confirmed; buyer: Joel Marsh; note: deliver to the rear gate

    Totals exclude tax and freight. Orders above $50,000 need the approval of the plant manager before they are sent to the supplier. Buyers should update the status column every Friday and tell accounts payable about any damaged goods within two working days of delivery, so that the invoice can be held.
  supported:
  - "The forty chairs from Brightline Office are delayed and are now promised for April 19."
  - "The welding arm costs $145k and hasn't been approved yet."
  - "PO-4415 was cancelled because it duplicated a previous order."
  - "Joel Marsh is the buyer on both Kestrel Metals orders."
  - "Three hundred of the cartons from Dunnet Packaging were wet on arrival."
  unsupported:
  - "The aluminium sheet from Kestrel Metals was delivered on April 10."
  - "Ana Silva placed the $1,500 order for gloves."
  - "The order with Tolland Chemicals is for 200 gallons of degreaser."
  - "A thirty percent deposit has been paid to Norvane Robotics."
  - "The chairs are late because of a strike at the supplier's factory."
- context: |
    Dear Ms Adeyemi,

    Following your interview on 9 January, I am pleased to offer you the position of Senior Analyst at Fairlow Partners. You will report to Conrad Weiss, Head of Research, and be based at our Aldport office. We would like you to start on Monday 4 March 2024.

    Your salary will be £68,000 a year, paid monthly and reviewed each April from 2025. You may be considered for a discretionary bonus of up to 15% of salary. We will also pay a signing bonus of £5,000 with your first month's pay, which you must repay if you resign within 12 months.

    Your normal hours are 37.5 a week. You may work from home on up to two days a week. You are entitled to 27 days of holiday in addition to public holidays, and can carry five days into the following year.

    The firm contributes 7% of salary to your pension, provided that you contribute at least 3%. Private medical cover begins once you have passed probation, which lasts six months. During probation either side may give two weeks' notice; afterwards the period is three months.

    We will reimburse moving costs of up to £3,000 against receipts.

    This offer depends on two satisfactory references and proof of your qualifications. Please sign and return the enclosed copy by 26 January. If you have questions, my colleague Hana Brook in the people team will be glad to help.

    We very much hope that you will join us.

    Yours sincerely,
    Isobel Crane, Managing Partner
  supported:
  - "Ms Adeyemi has been offered a Senior Analyst role paying £68k a year."
  - "She would have to give back the signing bonus if she resigned in her first year."
  - "Her medical cover starts only after she passes a six-month probation."
  - "She gets twenty-seven days of leave on top of public holidays."
  - "The signed offer needs to be sent back by January 26."
  unsupported:
  - "She will report to Isobel Crane, the firm's Managing Partner."
  - "She is guaranteed an annual bonus of fifteen percent of her salary."
  - "The notice period during probation is two months."
  - "Ms Adeyemi accepted the offer and joined the firm on March 4."
  - "The firm pays 3% into her pension if she puts in at least 7%."
- context: |
    Incident review: checkout outage of 18 November
    Author: Nadia Kerr. Reviewed by: Paul Ostrow.

    Summary
    Customers could not pay on the website for 90 minutes, from 14:10 to 15:40. Browsing was unaffected, and so was the mobile app. About 3,400 orders failed. We estimate lost sales at $210,000. No customer data was exposed.

    Cause
    A security certificate on the payment gateway expired. Renewal reminders had been going to the mailbox of an engineer who left in August.

    Timeline
    14:10 First payments fail.
    14:32 Jamal in customer support notices a run of complaints and pages the on-call engineer, Eva Lind. No automatic alert had fired.
    14:50 Eva rolls back the morning's release, which makes no difference.
    15:15 Paul identifies the expired certificate.
    15:40 A new certificate is installed and payments recover.
    16:30 Marketing emails the affected customers a 10% voucher.

    Actions
    - Send all renewal reminders to a shared mailbox. Owner: Paul. Done on 19 November.
    - Add an alert for when payment failures exceed 5%. Owner: Eva. Due 1 December.
    - Automate renewal for all 46 certificates. Owner: Nadia. Due 31 January.
    - Add mailbox checks to the leavers' checklist. Owner: the people team. Not started.

    Discussion
    The group considered adding a second payment provider but decided against it for now, as it would not have prevented this failure. Everyone agreed that the status page was updated too late, at 15:05. This was our second serious outage of the year, and the first since the database failure in April.
  supported:
  - "Website checkout was down for an hour and a half on November 18."
  - "The outage was caused by an expired certificate and cost an estimated $210k in sales."
  - "It was someone in customer support, not an automatic alert, who raised the alarm."
  - "Rolling back that morning's release did not fix the problem."
  - "Nadia is due to automate certificate renewals by the end of January."
  unsupported:
  - "Eva Lind found the expired certificate at a quarter past three."
  - "Payments failed on both the website and the mobile app."
  - "An alert for payment failures above five percent has now been put in place."
  - "The team rejected a second payment provider because it would cost too much."
  - "Roughly 34,000 orders failed while the gateway was down."
- context: |
    Larkfield Court Residents' Association
    Minutes of the annual meeting held on 20 February 2024

    Owners of 31 of the 48 flats were present or represented, so the meeting was quorate. Bernard Achterberg took the chair.

    Accounts. The treasurer, Mina Kapoor, reported income of £86,400 and spending of £79,900 for 2023. The reserve fund holds £142,000. Three flats are in arrears, owing £4,100 between them. The accounts were approved unanimously.

    Service charge. The charge will rise from £1,800 to £1,950 per flat from 1 April. Mrs Kapoor explained that the building's insurance premium had gone up by a third. Carried by 24 votes to 7.

    Roof. The surveyor advises that the roof of the east block should be replaced within two years. Quotes have been received from Holm Roofing (£118,000) and Pike and Daughter (£104,000). Members asked for a third quote before choosing. Mr Achterberg will obtain it by the end of April.

    Car charging. Sofia Lenz proposed installing four charging points. The motion was defeated by 17 votes to 14. She was invited to bring it back if a grant becomes available.

    Gardens. The diseased ash by the gate was felled in December. Volunteers will plant two birches in its place in March.

    Elections. Mr Achterberg and Mrs Kapoor were re-elected. Colin Yeo stood down as secretary after nine years and was warmly thanked. Ms Lenz was elected to succeed him.

    Residents were reminded that bicycles must not be left in the stairwells. The meeting ended at 9.05 pm.
  supported:
  - "The service charge is going up by £150 per flat from April."
  - "The proposal for four car charging points was voted down."
  - "Sofia Lenz replaces Colin Yeo as secretary."
  - "Pike and Daughter gave the lower of the two roof quotes, at £104k."
  - "The association took in more than it spent in 2023."
  unsupported:
  - "Members chose Pike and Daughter to replace the east block's roof."
  - "The service charge is rising in order to pay for the roof works."
  - "Colin Yeo stepped down after nine years because he is moving away."
  - "Three flats are behind on payments and owe £4,100 each."
  - "Volunteers planted two birch trees by the gate in December."
- context: |
    Regional sales summary, financial year 2023

    region: North; manager: Edith Rowe; revenue: $4,300,000; target: $4,000,000; change on 2022: +12%; new customers: 58; staff: 14; top product: pumps

    region: South; manager: Carlos Imbert; revenue: $2,750,000; target: $3,200,000; change on 2022: -8%; new customers: 21; staff: 11; top product: valves

    region: East; manager: Yuki Harada; revenue: $5,600,000; target: $5,500,000; change on 2022: +3%; new customers: 34; staff: 19; top product: pumps

    region: West; manager: Femi Dawson; revenue: $1,900,000; target: $1,500,000; change on 2022: +27%; new customers: 66; staff: 6; top product: filters

    region: Central; manager: Anders Pihl; revenue: $3,050,000; target: $3,100,000; change on 2022: 0%; new customers: 17; staff: 12; top product: service contracts

    Notes

    Revenue is shown after returns and discounts. The figure for East includes a one-off order worth $700,000 from the Ostrey water works, which will not be repeated. South was without a manager from February to June; Carlos Imbert joined in July. West opened its second office in September.

    Teams that beat their target will receive a bonus of 2% of the excess, to be paid in March 2024. Targets for the coming year are still in draft and will be confirmed at the sales conference on 8 February. The commercial director has suggested merging Central with South, but this has not been discussed by the board.

    Please send any corrections to Leah in sales operations by 19 January. After that date the figures will be locked and passed to the finance team for the annual report.
  supported:
  - "East had the highest revenue of any region, at $5.6m."
  - "West grew fastest, with sales up 27% on the year before."
  - "South and Central both fell short of their targets."
  - "Edith Rowe's region beat its $4 million target by $300,000."
  - "Femi Dawson's team of six brought in sixty-six new customers."
  unsupported:
  - "Revenue in the South rose eight percent to $2.75m."
  - "Yuki Harada manages the North region, where pumps are the top product."
  - "The board has agreed to merge the Central and South regions."
  - "Central's sales were flat because it lost a major service contract."
  - "East's total includes a recurring $700k order from the Ostrey water works."
- context: |
    SERVICES AGREEMENT between Pixel Barn Studio (the Supplier) and Orcutt Foods (the Client), effective 15 January 2024

    1. The Supplier will design and build an online shop for the Client, to be delivered by 30 June 2024. The Client will provide all product photographs and text by 1 March.

    2. The fee is fixed at €150,000, payable as follows: 20% on signature, 30% on approval of the designs and 50% on launch. Additional work is charged at €900 a day and must be agreed in writing beforehand.

    3. Invoices are due within 45 days. Overdue sums bear interest at 1% a month.

    4. If delivery is late through the Supplier's fault, the fee is reduced by €2,000 for each full week of delay, up to a maximum of €20,000.

    5. The Client has 10 working days to test each delivery. If it reports no defects in that time, the delivery is treated as accepted.

    6. The Supplier will correct defects free of charge for 90 days after launch. Hosting is not included.

    7. Ownership of the work passes to the Client once the fee has been paid in full. The Supplier may show the work in its portfolio after launch.

    8. Each party will keep the other's information confidential for three years after this agreement ends.

    9. The Client may terminate for any reason on 30 days' notice, paying for work done to that date. The Supplier may terminate only for a serious breach.

    10. Disputes will go to mediation before either party begins court proceedings.
  supported:
  - "Orcutt Foods is paying a fixed €150k, half of which is due at launch."
  - "The reduction for late delivery is capped at twenty thousand euros."
  - "The client only owns the work after it has paid the whole fee."
  - "The parties have to try mediation before going to court."
  - "Pixel Barn must deliver the shop by the end of June 2024."
  unsupported:
  - "Pixel Barn has to supply the product photos and text by March 1."
  - "Any extra work is billed at €900 an hour."
  - "The supplier can walk away for any reason with thirty days' notice."
  - "The fee covers ninety days of free defect fixes and hosting."
  - "Late invoices are charged interest at one percent a year."
- context: |
    From: Martin Sayle, Facilities
    To: All staff
    Sent: Monday 8 July
    Subject: Our move to Foundry House

    Dear all,

    As promised, here are the details. Our last day at Canal Street will be Thursday 15 August. Everybody should work from home on Friday 16 August, and Foundry House opens at 8 am on Monday 19 August. We are moving because the landlord plans to convert the present building into flats.

    We will have the fourth and fifth floors. Engineering and design will be on the fourth; sales, finance and reception on the fifth. There are 160 desks for our 210 people, so you will need to book one through the app, up to 14 days ahead. Anyone with adapted equipment keeps a fixed desk.

    Crates arrive on 5 August. You get one each. Please label it and take personal valuables home. Do not pack your monitor, as IT will move those.

    Parking is tighter: 25 spaces, down from 60. They will be allocated by ballot, after places have been set aside for colleagues with disabilities. Send your entry to Joy Abara by 26 July. There are also 80 bicycle racks and six showers. To help with the change, the company will pay $50 a month towards public transport for the first year.

    Your current pass will not work in the new building. Collect a new one from Kevin in security from 12 August.

    We hope to hold a welcome party in September, but no date has been fixed.

    Thanks for your patience,
    Martin
  supported:
  - "The new office opens on August 19, and staff should work remotely on the Friday before."
  - "The company is leaving because its landlord wants to turn the building into flats."
  - "There will be thirty-five fewer parking spaces than there are now."
  - "Finance will sit on the 5th floor of Foundry House."
  - "You don't need to pack your monitor, since IT is taking care of it."
  unsupported:
  - "Entries for the parking ballot should go to Kevin in security by July 26."
  - "Staff will get fifty dollars a week towards public transport for a year."
  - "The welcome party has been scheduled for the first Friday in September."
  - "Foundry House has 210 desks, which can be booked two weeks in advance."
  - "Existing passes will keep working in the new building until August 12."
- context: |
    Project Heron: status report for week 32
    Prepared by Dina Farouk, project manager
    Sponsor: Alan Whitcombe
    Overall status: amber (last week: green)

    The project replaces our payroll system for 2,300 employees in three countries.

    Progress
    Employee records for Ireland and Portugal have been migrated. Poland has not started, because we are still waiting for the vendor's tax module, now expected on 25 August. The first parallel pay run for Ireland matched the old system for 98.5% of payslips. The differences all concerned overtime and have been corrected.

    Schedule
    On Tuesday the steering group moved the launch from 1 October to 1 November. Training for 35 payroll staff will take place in the second half of September. The old system's licence runs out on 31 December, and extending it would cost €40,000 a quarter.

    Budget
    Approved: €900,000. Spent to date: €610,000. Forecast at completion: €945,000. Dina will ask the sponsor for the additional €45,000 next week.

    Risks
    Our only integration specialist, Marek, leaves on 15 September. Two candidates have been interviewed, but no offer has been made. The Portuguese works council has not yet agreed to the new payslip layout.

    Next week
    Rui will run the first parallel test for Portugal. Siobhan will finish the user guides, which are about three quarters written. Internal audit will review who has access to bank details.

    Decisions needed
    None this week. The steering group meets again on 29 August and has asked to see a fallback plan for Poland at that meeting.
  supported:
  - "The launch has slipped by a month, to the first of November."
  - "The project is forecast to finish €45k over its approved budget."
  - "Poland's migration is on hold until the vendor delivers a tax module."
  - "The status went from green to amber this week."
  - "No job offer has gone out yet to replace Marek."
  unsupported:
  - "Alan Whitcombe has signed off an extra €45,000 for the project."
  - "The first parallel run for Portugal matched 98.5% of payslips."
  - "Keeping the old system beyond December would cost €40k a month."
  - "Marek is leaving in mid-September to take a job with the vendor."
  - "Thirty-five payroll staff have completed their training on the new system."
- context: |
    Notes to the accounts of Wexcombe Ferries for the year ended 31 December 2022

    Note 11. Borrowings
    In April the company took out a loan of £12,500,000 from Tamarack Bank to finance a new vessel. The loan bears fixed interest of 5.25% and is repayable over 15 years. It is secured on the vessel. The company must keep net debt below 3.5 times operating earnings; at the year end the ratio was 2.8. The overdraft facility of £2,000,000 was not used.

    Note 12. Disposals
    The ferry Puffin was sold to Adriana Lines in September for £1,800,000, giving a gain of £350,000 over its book value.

    Note 13. Employees
    The average number of employees was 184 (2021: 197). Staff costs were £7,900,000 (2021: £7,600,000).

    Note 14. Fuel
    Fuel costs rose by 44% to £4,600,000. The company has fixed the price of 60% of its expected needs for 2023.

    Note 15. Contingent liabilities
    The Ullery Harbour Authority has brought a claim against the company for £750,000 over damage to a pier. The company denies responsibility. On legal advice, the directors consider a payment unlikely and have made no provision. A hearing is listed for October 2023.

    Note 16. Dividends
    No dividend was paid or proposed for the year (2021: £400,000).

    Note 17. Events after the year end
    On 9 February 2023 the company agreed to buy the cafe at Kell terminal for £260,000. The purchase is expected to complete in May and will be paid for out of existing cash.
  supported:
  - "Wexcombe Ferries borrowed £12.5m at a fixed 5.25% to pay for a new ship."
  - "Staff costs went up in 2022 even though average headcount fell."
  - "The sale of the Puffin produced a gain of £350k."
  - "Nothing has been set aside for the harbour authority's claim."
  - "The company paid no dividend for 2022, compared with £0.4m the year before."
  unsupported:
  - "The company is suing the Ullery Harbour Authority for £750k over pier damage."
  - "Fuel costs dropped by 44% to £4.6 million."
  - "The purchase of the Kell terminal cafe was completed on February 9, 2023."
  - "The dividend was scrapped because the bank's loan terms forbid it."
  - "Wexcombe Ferries bought the Puffin from Adriana Lines for £1.8m."
- context: |
    Expense claims submitted in May 2024

    claim: E-201; employee: Nora Quist; department: Sales; purpose: trade fair in Torhaven; category: hotel; nights: 3; amount: $690; submitted: 3 May; approver: Ian Bell; status: paid on 17 May

    claim: E-202; employee: Sam Oduya; department: Engineering; purpose: site visit; category: mileage; distance: 240 miles; amount: $156; submitted: 7 May; approver: Lena Fisk; status: approved, not yet paid

    claim: E-203; employee: Nora Quist; department: Sales; purpose: client dinner; category: meals; guests: 5; amount: $540; submitted: 10 May; approver: Ian Bell; status: rejected; reason: no itemised receipt

    claim: E-204; employee: Victor Hale; department: Legal; purpose: annual practising fee; category: subscriptions; amount: $1,100; submitted: 14 May; approver: Ruth Amsel; status: paid on 31 May

    claim: E-205; employee: Ada Moreno; department: Marketing; purpose: conference in San Telmo; category: flights; class: economy; amount: $2,400; submitted: 22 May; approver: Ian Bell; status: awaiting second approval

    claim: E-206; employee: Kit Larsen; department: Engineering; purpose: home office; category: equipment; item: monitor; amount: $310; submitted: 29 May; approver: Lena Fisk; status: partly approved; amount approved: $250

    Reminders from the finance team

    Claims must be submitted within 60 days of the expense. Any claim above $2,000 needs a second approval from the financial controller. Hotels are limited to $250 a night, and home office equipment to $250 a year. Payments are made every other Friday. A rejected claim may be submitted again once, with the missing documents attached. Company cards should be used for flights wherever possible, and parking fines are never reimbursed.
  supported:
  - "Nora Quist's $540 dinner claim was turned down for lack of an itemised receipt."
  - "Ada Moreno's flight claim, at $2.4k, is the largest one listed."
  - "Only $250 of Kit Larsen's claim for a monitor was approved."
  - "Lena Fisk is the approver for both Engineering claims."
  - "Victor Hale's practising fee was reimbursed on the last day of May."
  unsupported:
  - "Sam Oduya has been paid $156 for mileage to a site visit."
  - "Ian Bell claimed $690 for three nights in a hotel in Torhaven."
  - "Ada Moreno's claim is being held because she flew business class."
  - "Claim E-202 covers a journey of 240 kilometres."
  - "Victor Hale from Legal submitted his $1,100 claim on May 22."
- context: |
    Call notes: Tolland Ales account review, 12 October
    For us: Becca Storr (account manager), Hugo Lam (engineer)
    For the customer: Pat Devlin (operations director), Shona Reid (buyer)

    Pat opened by saying that the bottling line we installed in March is running well. Output has gone from 4,000 to 6,000 bottles an hour, and waste has halved. His one complaint is the labeller, which has jammed 12 times since August. Hugo suspects the new recycled labels but cannot be sure until he has tested them. He will visit on 19 October, and Shona will post him two sample rolls beforehand.

    Shona pointed out that our September invoice charged twice for a call-out. Becca apologised and confirmed that a credit note for £480 was issued yesterday.

    Tolland is thinking about adding a canning line in the second half of next year. Pat mentioned a budget of roughly £1,500,000, subject to a board decision in January. They are also talking to Norvane. Delivery time matters more to them than price. Becca said our current lead time is 26 weeks and promised an outline proposal by 10 November.

    The maintenance contract, worth £36,000 a year, ends in February. Shona asked for a 10% discount for a three-year term. Becca said she could offer 5% and would have to ask her director about anything more.

    Pat agreed to appear in a case study, provided that he can approve the text and that no production costs are mentioned.

    Next call: 16 November at 2 pm. Becca will send the invitation.
  supported:
  - "Bottling output has risen by half, to six thousand bottles an hour."
  - "The labeller has jammed a dozen times since August."
  - "A £480 credit note has already been issued for the double charge."
  - "Tolland may spend about £1.5m on a canning line, if its board agrees."
  - "Pat will take part in a case study as long as he signs off the text and costs are left out."
  unsupported:
  - "Hugo has confirmed that the recycled labels are causing the jams."
  - "Becca agreed to a ten percent discount on a three-year maintenance contract."
  - "Hugo will send Shona two sample rolls before his October 19 visit."
  - "Price is Tolland's main concern in choosing a canning line supplier."
  - "The current lead time for a new line is twenty-six days."
- context: |
    MEMO
    To: Department heads
    From: Celia Marchand, Finance Director
    Date: 2 November 2023
    Subject: Budget for 2024

    The executive committee approved next year's budget on Monday. Total spending will be $42,000,000, which is 2% less than this year.

    Research receives $9,500,000, an increase of $1,000,000, to fund trials of the new sensor. Marketing falls from $6,000,000 to $4,800,000, as we will no longer exhibit at overseas trade fairs. Customer service is unchanged at $3,300,000. Travel budgets are cut by a quarter in every department.

    Salaries will rise by 3.5% on 1 April, except for members of the executive committee, whose pay is frozen. No redundancies are planned. However, recruitment is paused until 30 June for all but safety-critical roles. Offers that have already been made will be honoured.

    The replacement of the head office roof has been put back to 2025. The laptop renewal goes ahead in the first quarter, at a cost of $650,000.

    From January, purchases above $10,000 will need my approval. The threshold today is $25,000. Unspent money from 2023 cannot be carried forward.

    We are holding a contingency of $1,500,000, which only the chief executive, Robert Ng, can release.

    Please send your monthly spending plans to Farid in my team by 24 November, using the attached template. He will run two drop-in sessions next week for anyone who wants help. We will review the position in July, and may restore part of the travel budget if first-half sales are ahead of plan. Please brief your teams by Friday.
  supported:
  - "The 2024 budget totals $42m, down two percent from 2023."
  - "Marketing is losing $1.2 million because overseas trade fairs are being dropped."
  - "Executive committee members won't receive the April pay rise."
  - "Hiring is on hold until the end of June, apart from safety-critical jobs."
  - "Only Robert Ng can authorise use of the $1.5m contingency."
  unsupported:
  - "The research budget is being reduced by $1m to $9.5m."
  - "The approval threshold for purchases goes up from $10k to $25k in January."
  - "The travel budget will be restored in full in July."
  - "The roof replacement was postponed because no contractor was available."
  - "Farid must send monthly spending plans to department heads by November 24."
- context: |
    LOAN AND GUARANTEE: SUMMARY FOR SIGNATURE

    Lender: Meridale Capital
    Borrower: Fallow End Dairy Limited
    Guarantor: Rosalind Teague, director of the Borrower
    Date: 10 May 2021

    The Lender agrees to lend $2,500,000, to be used only for building a cheese-making plant. The money will be paid in two parts: $1,500,000 on signature, and $1,000,000 when an independent surveyor certifies that the roof is complete.

    Interest is 6.5% a year. For the first 18 months the Borrower pays interest only. After that, the loan is repaid in 60 equal monthly instalments. An arrangement fee of $25,000 is deducted from the first payment to the Borrower.

    The Borrower may repay early on 30 days' notice. A charge of 2% of the amount repaid applies during the first two years, and there is no charge after that.

    The loan is secured on the plant and its equipment. The farmhouse and the herd are excluded. The Guarantor is personally liable for up to $500,000.

    The Borrower must send management accounts to the Lender within 21 days of each quarter's end, and audited accounts within 120 days of its year end. It must not borrow more than $100,000 from anyone else, or pay a dividend, without the Lender's consent.

    If a payment is more than 14 days overdue, the Lender may demand immediate repayment of the whole balance. The Lender may transfer its rights to another institution; the Borrower may not. Each side bears its own legal costs. Any change to these terms must be in writing and signed by all three parties.
  supported:
  - "Meridale Capital is lending Fallow End Dairy $2.5m to build a cheese plant."
  - "The second payment, of one million dollars, depends on a surveyor certifying the roof."
  - "Only interest is payable for the first year and a half."
  - "Rosalind Teague's personal liability is limited to half a million dollars."
  - "The dairy needs the lender's permission to pay a dividend."
  unsupported:
  - "The loan is secured on the plant, the farmhouse and the herd."
  - "A two percent charge applies whenever the loan is repaid early."
  - "Management accounts are due within three weeks of the end of every month."
  - "Rosalind Teague, a director of Meridale Capital, is guaranteeing the loan."
  - "The dairy has to cover the lender's legal costs as well as a $25k fee."
- context: |
    People report for the third quarter, prepared by Imogen Vale for the management team

    department: Support; headcount: 120; joiners: 18; leavers: 24; open roles: 9; average days to hire: 28; engagement score: 61; previous score: 68

    department: Engineering; headcount: 85; joiners: 7; leavers: 2; open roles: 12; average days to hire: 64; engagement score: 79; previous score: 77

    department: Sales; headcount: 46; joiners: 5; leavers: 5; open roles: 3; average days to hire: 41; engagement score: 72; previous score: 72

    department: Finance; headcount: 15; joiners: 1; leavers: 0; open roles: 0; average days to hire: 35; engagement score: 83; previous score: 80

    Commentary

    Departures from Support are the main concern. In exit interviews, 15 of the 24 leavers named the new weekend rota as their reason for going. The head of Support, Gil Navarro, has proposed a weekend allowance, which would cost $180,000 a year. The management team will consider it on 17 October.

    Sickness absence across the company fell from 3.4% to 2.9%. The engagement survey was answered by 80% of staff.

    We spent $95,000 on recruitment agencies, almost all of it for engineering roles. The referral bonus was doubled to $2,000 in August and has so far produced four hires.

    All managers completed interview training in September. A mentoring scheme, to be run by Tara Singh, will start in January with 20 places. The review of parental leave has been delayed and is now expected in the first quarter of next year. Two grievances were raised, and both have been resolved.
  supported:
  - "Support lost twenty-four people in the quarter and hired eighteen."
  - "Engineering takes the longest to hire, at 64 days on average."
  - "Most of those who left Support blamed the new weekend rota."
  - "The referral bonus went up from $1,000 to $2,000 in August."
  - "Four in five employees responded to the engagement survey."
  unsupported:
  - "Support's engagement score improved from 61 to 68."
  - "A weekend allowance costing $180k a year has been introduced in Support."
  - "Sickness absence fell to 2.9% as a result of more home working."
  - "Gil Navarro will run a mentoring scheme with twenty places from January."
  - "Sales has a headcount of 46 and twelve unfilled roles."
