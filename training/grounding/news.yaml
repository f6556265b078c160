# Invented texts and claims about them. Model-labelled.
- context: |
    A bookkeeper who stole £184,000 from a family haulage firm to pay for cruises and a racehorse has been jailed for four years. Denise Harkaway, 52, made 213 payments to herself over six years while working at Pollitt and Sons in Marlbeck. She disguised the transfers as fuel bills, Ketterby Crown Court heard. The fraud came to light when she was off work with a broken wrist and a temporary clerk, Owen Sprake, noticed that two suppliers shared a bank account. He took his concerns to the owner, Gerald Pollitt, 71, who called the police the same afternoon. Prosecutor Anita Roake said the firm had been forced to lay off nine drivers and sell a depot. She said Harkaway had typed the redundancy letters herself. Mr Pollitt told the court he had remortgaged his home to keep the business alive. 'She came to my daughter's wedding,' he said. 'We thought of her as one of us.' Harkaway, of Linnet Close, at first blamed a computer fault but admitted fraud on the opening day of her trial. Her barrister, Colm Feeney, said she had been depressed since her divorce and had repaid £12,000 by selling her car. Judge Miriam Oxlade described the offence as a cold and sustained betrayal. Harkaway wept as she was led from the dock. Her son Lewis, 27, was cleared of money laundering last month after a jury accepted that he did not know where the cash came from. A confiscation hearing will be held in September.
  supported:
  - "Denise Harkaway, 52, made 213 payments to herself over six years."
  - "Owen Sprake took his concerns to the owner, who called the police."
  - "Harkaway disguised the transfers as fuel bills and spent the money on cruises and a racehorse."
  - "The firm had been forced to lay off nine drivers, the court heard."
  - "Judge described the offence as a cold and sustained betrayal."
  unsupported:
  - "Gerald Pollitt, 71, noticed that two suppliers shared a bank account."
  - "Harkaway, of Linnet Close, was cleared of money laundering last month."
  - "Her barrister said she had remortgaged her home to keep the business alive."
  - "A bookkeeper who stole £12,000 from a family haulage firm has been jailed."
  - "Anita Roake had typed the redundancy letters herself, Ketterby Crown Court heard."
- context: |
    The blaze at the former Tennick carpet mill was reported shortly after 02:00 on Sunday, and at its height about 60 firefighters were at the scene. Residents of 35 nearby houses were taken to a leisure centre, where volunteers handed out blankets and tea. Most were allowed back by the evening. Nobody was hurt. Part of the roof and the whole of the eastern wall fell in, and engineers say what is left will have to be pulled down. Station manager Pell said crews had pumped water from the canal because pressure in the mains was too low. "The floors were soaked in a century of machine oil, so it went through the place very quickly," he said. "We will be damping down for at least two more days." The five-storey building, in the centre of Oxenthwaite, had been empty since production ended in 2004. Developers were given permission last spring to turn it into 88 flats, but work had not begun. Police said it was too early to say how the fire had started and asked anyone with doorbell footage to come forward. Weaver Street remains closed, and buses are being diverted along the ring road. A primary school next to the site will stay shut on Monday while ash is cleared from its playground. Maud Ferriby, who chairs the local history society, said both her parents had worked there. "Half the town met their husbands and wives in that mill," she said. "It is like losing a member of the family."
  supported:
  - "Dozens of homes were evacuated after a large fire broke out at a disused mill."
  - "A former carpet factory in Oxenthwaite will have to be demolished following a fire."
  - "About 60 firefighters have tackled a blaze at an empty mill that was due to become flats."
  - "Police have appealed for footage after fire tore through a five-storey building."
  - "An overnight mill fire has closed a road and a school."
  unsupported:
  - "A suspected arson attack has destroyed a former carpet mill in Oxenthwaite."
  - "A Grade II listed mill has partly collapsed after a fire in the early hours of Sunday."
  - "Dozens of people have been rescued from a burning block of flats."
  - "Crews will remain at a burnt-out mill for days, station manager David Pell has said."
  - "A huge fire has ripped through a derelict mill in West Yorkshire."
- context: |
    harwick rovers climbed out of the bottom three with a 3-2 win at dunmoor athletic on saturday , thanks to a stoppage-time header from substitute teo brankov . the 19-year-old , on loan from castlegate city , had been on the pitch for only eight minutes . dunmoor had led twice in front of a crowd of 14,200 . captain niall orrery opened the scoring from the penalty spot after six minutes , before sam adeyo levelled with a low drive . winger luca ferrand restored the lead just before half-time . the match turned on the hour when dunmoor defender karl wisbey was sent off for a lunge on adeyo , who left the ground on crutches . jonah pike curled in the resulting free-kick . rovers manager phil garrity , who took charge in november , said his side had shown real courage . ' the kid has been knocking on my door for weeks , ' he said . ' now i will have to pick him . ' dunmoor boss henrik sallow refused to shake hands with the referee and said the club would appeal against the red card . his team have now gone seven games without a win and slip to 15th . goalkeeper marc duval , who signed a three-year contract on thursday , was booed by sections of the home support . rovers host leaders eastmere on tuesday , while dunmoor travel to port selby . adeyo will have a scan on his ankle on monday .
  supported:
  - "harwick rovers climbed out of the bottom three with a 3-2 win ."
  - "teo brankov is on loan from castlegate city ."
  - "karl wisbey was sent off for a lunge on sam adeyo ."
  - "dunmoor have now gone seven games without a win and slip to 15th ."
  - "niall orrery , luca ferrand and jonah pike were all on the scoresheet on saturday ."
  unsupported:
  - "phil garrity refused to shake hands with the referee ."
  - "the 19-year-old signed a three-year contract on thursday ."
  - "winger luca ferrand opened the scoring from the penalty spot after six minutes ."
  - "harwick rovers travel to port selby after their win at dunmoor athletic ."
  - "substitute teo brankov had been on the pitch for only six minutes when he scored ."
- context: |
    figures released by the glenavar health board show that 4,300 children were waiting for a first dental appointment in march , compared with 2,100 two years earlier . about one in five had been on the list for more than a year . the board said three practices had handed back their public contracts since last summer and that it had been unable to fill eleven vacancies . parents in the north of the region described round trips of 90 miles to have a tooth taken out . one mother , ms calloway , said her son had missed three weeks of school because of an abscess . " he was crying every night and all i could do was give him painkillers , " she said . the dentists ' association said fees paid for public work no longer covered the cost of materials and staff . its chairman , dr imran voss , warned that more surgeries would go private unless the contract was rewritten . the board has apologised and says a mobile clinic will begin visiting rural schools in the autumn . it is also offering a payment of £ 15,000 to dentists who agree to stay in the area for three years . opposition members called the plan a sticking plaster and asked for an urgent debate . a government spokeswoman said that training places had been increased and that talks on a new contract were continuing . waiting lists for adults fell slightly over the same period , the figures show .
  supported:
  - "the number of children waiting to see a dentist in glenavar has doubled in two years ."
  - "a health board has said sorry over long waits for children 's dental care ."
  - "more than 4,000 children are on a dental waiting list , figures show ."
  - "dentists are being offered cash to stay in a region struggling to fill posts ."
  - "a mother says an abscess kept her son out of school for weeks ."
  unsupported:
  - "thousands of children in glenavar have waited more than two years to see a dentist ."
  - "the pandemic has caused a sharp rise in dental waiting lists , a health board has said ."
  - "a mother has told how her seven-year-old son was left in agony by an abscess ."
  - "dental waiting lists for both adults and children have grown in glenavar ."
  - "a £ 1m mobile dental clinic is to visit rural schools ."
- context: |
    Actress Romy Castellane has married her long-term partner in a secret ceremony on the island of Verrano. The 38-year-old star of hospital drama Night Ward exchanged vows with architect Felix Dunmore, 44, in front of just 30 guests on Friday. She wore a silk gown made by her sister Ines, who runs a bridal shop in Aldport. The couple's four-year-old daughter, Wren, carried the rings. Guests were told they were coming to a birthday lunch and were asked to hand in their phones at the harbour. Singer Jude Marlowe, who introduced the pair at a charity auction nine years ago, performed during the first dance. Castellane shared the news with her two million followers on Monday, posting a picture of two pairs of sandy shoes. 'We finally got round to it,' she wrote. Dunmore proposed during a walking holiday last Easter, using a ring that had belonged to his grandmother. It is the second marriage for the actress, who divorced director Paul Strand in 2011 after three years. Strand now lives on a ranch with his third wife and is said to have sent flowers. Her co-star Bella Okoro missed the wedding because she is appearing in a play. The newlyweds have put off their honeymoon until December, as Castellane is due back on set next week to film the sixth series. She revealed in January that it would be her last, saying that she wanted to spend more time writing. A spokesman for the couple declined to comment further.
  supported:
  - "Romy Castellane exchanged vows with architect Felix Dunmore in front of 30 guests."
  - "The actress wore a silk gown made by her sister Ines."
  - "Jude Marlowe introduced the pair at a charity auction nine years ago."
  - "Castellane, 38, divorced director Paul Strand in 2011."
  - "The couple have put off their honeymoon until December."
  unsupported:
  - "Felix Dunmore shared the news with his two million followers on Monday."
  - "Her co-star Bella Okoro performed during the first dance."
  - "The 44-year-old star of Night Ward married in a secret ceremony on Verrano."
  - "Paul Strand proposed during a walking holiday last Easter."
  - "Castellane runs a bridal shop in Aldport and has a daughter, Wren."
- context: |
    Mr Thackeray, who has led Brindlemouth Council for seven years, announced his decision in an email to colleagues on Wednesday night. He had been due to face a vote of no confidence next week. Pressure had been growing since auditors found that the cost of a new seafront arena had risen from £40m to £67m, and that councillors were not told for eight months. The report found no evidence of dishonesty but said that warnings from finance staff had been brushed aside. In his message, Mr Thackeray said the row had become a distraction. "I remain convinced that the arena will transform this town, but it needs somebody else to see it through," he wrote. He will carry on as a councillor for the Harbour ward. His deputy, Sunita Lal, takes over until a successor is chosen in May. Four members of the ruling group quit last month to sit as independents, leaving it without a majority. Opposition leader Greg Amory said the resignation was overdue and called for building work to be paused. "People are seeing their libraries open three days a week while this thing swallows money," he said. The 5,000-seat venue was meant to open last summer but is now not expected to be ready for another two years. The contractor, Holm Construction, has blamed unstable ground and the price of steel. The council must find savings of £9m in its next budget and is consulting on higher parking charges. Ministers have said that they are watching the situation closely.
  supported:
  - "A council leader has resigned amid a row over the rising cost of an arena."
  - "The leader of Brindlemouth Council is stepping down ahead of a no-confidence vote."
  - "A council's deputy leader is to take temporary charge after her boss quit."
  - "A senior councillor has given up the leadership after auditors found a project's cost had gone up by £27m."
  - "There are calls to pause work on a delayed seafront venue."
  unsupported:
  - "Council leader Martin Thackeray has quit after seven years in the job."
  - "The leader of a seaside council has been ousted after losing a vote of no confidence."
  - "The Labour leader of Brindlemouth Council has resigned over an arena overspend."
  - "A council leader is leaving politics following a critical report by auditors."
  - "Work on a £67m arena has been halted after a council leader stood down."
- context: |
    a daily half-hour walk may cut the risk of repeat kidney stones by a quarter , researchers claim . scientists at the university of elmsworth followed 6,400 patients for eight years after their first attack . those who walked for at least 30 minutes a day were 26 per cent less likely to need further treatment . running and cycling brought no extra benefit . the effect was strongest in women over 50 , according to the study in the journal renal practice . lead author dr hana petrosyan said gentle movement might help tiny crystals pass before they grow . she stressed that the study could not prove cause and effect . patients who drank two or more fizzy drinks a day had a 40 per cent higher risk , while coffee made no difference . professor alan whitlow , a surgeon who was not involved in the work , said the findings were encouraging but relied on people remembering how much they had exercised . he advises his own patients to drink three litres of water a day . retired postman barry nunn , 66 , has had four operations for stones since 2009 . he joined a rambling club two years ago and has not had an attack since . ' i would not wish that pain on anybody , ' he said . the team now plans a trial in which 900 volunteers will wear step counters . it will be paid for by the charity stone relief and is due to start next year .
  supported:
  - "scientists followed 6,400 patients for eight years after their first attack ."
  - "those who walked 30 minutes a day were 26 per cent less likely to need further treatment ."
  - "dr hana petrosyan stressed that the study could not prove cause and effect ."
  - "barry nunn , 66 , joined a rambling club two years ago ."
  - "the effect was strongest in women over 50 ."
  unsupported:
  - "patients who drank coffee had a 40 per cent higher risk ."
  - "lead author professor alan whitlow said gentle movement might help tiny crystals pass ."
  - "dr petrosyan has had four operations for stones since 2009 ."
  - "the team now plans a trial in which 6,400 volunteers will wear step counters ."
  - "running and cycling may cut the risk by a further quarter ."
- context: |
    Okafor, 29, crossed the line in two hours, 21 minutes and 14 seconds, taking almost a minute off the course record. She had been part of a group of five until the 20-mile mark, when she pulled away on the climb past the old docks. Defending champion Liv Haugland was second, with Marta Reyes third. It was only Okafor's third marathon, and her first race since a stress fracture in her foot kept her out for ten months. "In January I could not walk to the shops," she said. "I kept waiting for someone to come past me and nobody did." The time is well inside the qualifying standard for next year's world championships, although the selectors will not name their team until February. Okafor, who still works two days a week as a pharmacist, said she would put the prize money towards a house. The men's race in Port Averil was won by Daniel Kiprane, who beat his training partner in a sprint finish. Organisers said a record 18,000 runners started the event, which was held in cool and still conditions. The start was delayed by fifteen minutes while a broken-down van was towed off the route. Medical teams treated about 70 people, mostly for cramp and blisters, and two were taken to hospital as a precaution. The oldest finisher was an 84-year-old former teacher who has run in every edition. Entries for next year open on Friday, and the race director said he hoped to add a wheelchair event.
  supported:
  - "Okafor broke the course record to win the Port Averil marathon on her return from injury."
  - "A part-time pharmacist has beaten the defending champion to win a marathon."
  - "Okafor has run a world championship qualifying time in just her third marathon."
  - "Kiprane and Okafor took the titles as a record field ran in Port Averil."
  - "Haugland had to settle for second place as she lost her marathon crown."
  unsupported:
  - "Britain's Grace Okafor has won the Port Averil marathon in a course record."
  - "Okafor has been named in the world championship team after a marathon victory."
  - "Okafor set a new national record as she won her first race in ten months."
  - "A runner who had knee surgery in January has come back to win a marathon."
  - "Dozens of runners were taken to hospital during a marathon in Port Averil."
- context: |
    Two brothers have been arrested after a jeweller was tied up in his own shop during a raid in Castle Herring. Victor Amsel, 63, was opening up at 8.40am on Tuesday when two men dressed as delivery drivers forced their way inside. They bound his hands with cable ties and escaped with 46 watches worth about £310,000. Mr Amsel was found 20 minutes later by florist Carys Dole, who heard him kicking the wall between their shops. He was treated for cuts and a cracked rib. The robbers fled in a stolen grey van, which was later found burnt out near a quarry. Detective Inspector Ruth Maddern said officers raided a farmhouse on Thursday and detained two men, aged 31 and 34. She said that 12 of the watches had been recovered from a chest freezer. A woman of 28 was held on suspicion of assisting an offender and has been released on bail. Police are still looking for the getaway driver, who is described as heavily built with a red beard. Mr Amsel's wife, Judith, said he had run the shop for 35 years and had been planning to retire at Christmas. 'He keeps saying he should have looked through the window first,' she said. Neighbouring traders have raised £4,000 to pay for new shutters. The town's mayor, Tom Birtle, has written to the chief constable asking for more foot patrols. It is the third robbery on the high street this year, although detectives do not believe that they are linked.
  supported:
  - "Victor Amsel, 63, was opening up when two men dressed as delivery drivers forced their way inside."
  - "The robbers escaped with 46 watches worth about £310,000."
  - "Mr Amsel was treated for cuts and a cracked rib."
  - "Ruth Maddern said 12 of the watches had been recovered from a chest freezer."
  - "Police are still looking for the getaway driver."
  unsupported:
  - "Florist Carys Dole was tied up in her own shop during a raid in Castle Herring."
  - "Two men, aged 31 and 34, have been released on bail."
  - "Mr Amsel was found 20 minutes later near a quarry."
  - "His wife Judith has written to the chief constable asking for more foot patrols."
  - "The jeweller had run the shop for 28 years and was planning to retire."
- context: |
    the singer , whose real name is not used on stage , told fans in a video that doctors had ordered her to stop performing for at least three months . vesper lane had been due to play 22 dates , starting in aldport on 4 may . she said she had first noticed a problem during rehearsals , when she could no longer reach the high notes in her best-known song , paper moons . tests showed bleeding on one of her vocal cords . " i have been told that if i sing through this i might never get my voice back , " she said . " i am so sorry to everyone who has booked trains and hotels . " it is hoped that rest will be enough and that she will not need an operation . promoter brightside live said all the shows would be moved to the autumn and that tickets would remain valid . anyone who cannot make the new dates can ask for their money back until the end of june . the tour , her first in five years , sold out in under an hour . her third album went to number one in february and has been nominated for two awards . she still plans to attend the ceremony next month but will not perform . support act the tin herons said they would arrange some small club gigs of their own instead . fellow musicians and thousands of fans have posted messages wishing her a quick recovery .
  supported:
  - "singer vesper lane has postponed her tour because of a vocal cord injury ."
  - "a chart-topping singer has been told by doctors not to perform for three months or more ."
  - "vesper lane has apologised to fans after her sold-out shows were put back to the autumn ."
  - "a singer says she could lose her voice for good if she carries on performing ."
  - "vesper lane 's first tour in five years has been delayed on medical advice ."
  unsupported:
  - "vesper lane has called off her tour after undergoing throat surgery ."
  - "pop star vesper lane , 32 , has put back 22 concerts on the orders of doctors ."
  - "a singer has postponed the rest of her tour after losing her voice on stage in aldport ."
  - "vesper lane has delayed her european tour because of bleeding on a vocal cord ."
  - "an injured singer has said she will stay away from an awards ceremony next month ."
- context: |
    Transport minister Helena Voight was forced to delay plans for motorway tolls last night after 41 of her own MPs threatened to vote against them. The scheme would have charged drivers 6p a mile from next April and raised an estimated £2.3 billion a year. Mrs Voight told parliament that she had listened to concerns and would hold a twelve-week consultation. The revolt was led by former chief whip Douglas Crail, who called the charge a tax on going to work. He said some of his constituents would pay £900 a year. Opposition leader Yusuf Tarrant said the government was in chaos and promised to scrap the scheme if he wins the next election. He has proposed a levy on private jets instead. Prime minister Edwin Roe, who is at a trade summit abroad, said that he had full confidence in Mrs Voight. However, finance minister Clara Bunce is understood to be furious, having already counted the money in her budget. A poll of 2,000 adults last week found that 68 per cent opposed tolls, while 19 per cent were in favour. Hauliers had threatened to block ports over the bank holiday but have now called off their protest. Green campaigners accused ministers of cowardice. Fern Adair, of the group Clear Air Now, said traffic had grown by a tenth in a decade and that somebody had to pay for the damage. About £55 million has already been spent on cameras, which will stay in a warehouse until a decision is made.
  supported:
  - "Helena Voight was forced to delay plans for motorway tolls after 41 MPs threatened to vote against them."
  - "Douglas Crail called the charge a tax on going to work."
  - "Yusuf Tarrant has proposed a levy on private jets instead."
  - "Hauliers have called off their protest."
  - "The scheme would have raised an estimated £2.3 billion a year."
  unsupported:
  - "Prime minister Edwin Roe is understood to be furious, having already counted the money in his budget."
  - "A poll of 2,000 adults found that 68 per cent were in favour."
  - "Green campaigners had threatened to block ports over the bank holiday."
  - "The revolt was led by opposition leader Yusuf Tarrant."
  - "About £900 million has already been spent on cameras."
- context: |
    The inquest heard that Mr Lindqvist had set out alone from Sker Bay on the morning of 9 October to check his lobster pots. His boat was found circling with its engine running about two miles offshore, and his body was recovered by a lifeboat crew the next day. He was not wearing a lifejacket, although one was hanging in the wheelhouse. A marine investigator said it was most likely that his boot had become caught in a rope as the pots were going over the side. The sea was calm and the boat was in good condition. A post-mortem examination found that he had drowned and that he had not been drinking. His daughter, Freya, said he had fished the same stretch of coast for forty years and found lifejackets too bulky to work in. "We nagged him about it all the time," she said. "If one other family is spared this, then something good will have come of it." Recording a conclusion of accidental death, coroner Alison Treave said that she could not be sure a lifejacket would have saved him, but that it would have given him a chance. She will write to the fisheries agency to ask whether personal locator beacons should be made compulsory for people who work alone. Since his death, the family has raised more than £20,000 for the lifeboat station. The harbour association has also begun lending slim flotation vests to its members free of charge, and says about half of them have taken one.
  supported:
  - "A fisherman who drowned while checking his pots was not wearing a lifejacket, an inquest has heard."
  - "The death of a lobster fisherman off Sker Bay was an accident, a coroner has concluded."
  - "A lone fisherman was probably caught in a rope before he drowned, an inquest was told."
  - "A coroner is to raise the question of compulsory beacons after a death at sea."
  - "The family of a drowned man has collected thousands of pounds for a lifeboat station."
  unsupported:
  - "A 61-year-old fisherman drowned after going out alone, an inquest has heard."
  - "A fisherman would have survived had he worn a lifejacket, a coroner has ruled."
  - "A lobster fisherman died when his boat capsized two miles from the shore."
  - "The widow of a drowned fisherman has told an inquest that he disliked lifejackets."
  - "A coroner has ruled that the death of father-of-three Erik Lindqvist was accidental."
- context: |
    top seed mirela dragan crashed out of the lakeside open on wednesday , beaten in three sets by a qualifier ranked 164th in the world . teenager poppy ashgrove won 4-6 , 7-5 , 6-2 in two hours and 35 minutes . the 18-year-old saved two match points in the second set . dragan , 30 , who has won the title three times , served 11 double faults and was warned for smashing her racket . she later called the trainer for treatment on her right shoulder . ashgrove , who sat her school exams last month , is coached by her uncle , former doubles player rob ashgrove . she had never before beaten anyone in the top 50 . ' i had her poster on my wall , ' she said . ' i have already had to change my train ticket twice . ' she will face fifth seed noor haddad in the quarter-finals on friday and is guaranteed at least £ 24,000 . haddad needed only 58 minutes to see off elke brandt . dragan refused to blame the injury but said she might pull out of next week 's event in san telmo . she split from her coach of six years in april . in the men 's draw , defending champion ivo marek beat tom leland in straight sets , hitting 19 aces . leland , 35 , has said he will retire at the end of the season . play on the outside courts was abandoned because of rain .
  supported:
  - "mirela dragan was beaten in three sets by a qualifier ranked 164th in the world ."
  - "poppy ashgrove saved two match points in the second set ."
  - "the 18-year-old will face noor haddad in the quarter-finals on friday ."
  - "dragan split from her coach of six years in april ."
  - "ivo marek beat tom leland in straight sets ."
  unsupported:
  - "ashgrove served 11 double faults and was warned for smashing her racket ."
  - "defending champion ivo marek has said he will retire at the end of the season ."
  - "top seed mirela dragan won 4-6 , 7-5 , 6-2 on wednesday ."
  - "the teenager needed only 58 minutes to reach the quarter-finals ."
  - "dragan , 35 , has won the title three times ."
- context: |
    staff at the quillon foods plant in nether sawley were called to a meeting on monday and told that production could end by next march . the site , which makes frozen pies and pastries , employs 340 people and is the largest employer in the town . the company said the ovens and freezers were nearing the end of their life and that replacing them could not be justified . under the proposal , work would move to its newer factory at redmarsh , 70 miles away , where about 90 posts would be created . a 45-day consultation has begun and managers insisted that no final decision had been taken . union organiser bev tranter said workers were stunned . " there are couples here who will lose both wages on the same day , " she said . " only last year they were told the place had a bright future . " she did not rule out a ballot on strike action . the local mp has asked for a meeting with the board , and the district council is setting up a task force to help those affected . farmers who supply potatoes and onions to the plant said they were also worried . quillon made a profit of £ 18m last year , down from £ 25m . it has been baking in the town since 1962 , when its founder opened a shop on bridge street . the firm said its distribution depot , on the same industrial estate , was not affected .
  supported:
  - "more than 300 jobs are at risk under plans to close a pie factory ."
  - "a town 's biggest employer has proposed moving production to another site ."
  - "a frozen food firm could shut its nether sawley plant by march ."
  - "a union says workers are shocked by a plan to close a food factory ."
  - "quillon foods has started consulting on the future of a plant with ageing equipment ."
  unsupported:
  - "a pie factory has closed with the loss of 340 jobs ."
  - "a food firm has blamed soaring energy bills for plans to shut a factory ."
  - "workers at a frozen food plant have voted to strike over its proposed closure ."
  - "hundreds of jobs are under threat at a pastry factory in derbyshire ."
  - "loss-making quillon foods is planning to move production out of nether sawley ."
- context: |
    A mother whose headaches were put down to stress for two years has had a tumour the size of a lemon removed from her brain. Kirsty Malbon, 34, from Thornleigh, visited her GP nine times and was prescribed antidepressants. The growth was only discovered when she went for a routine eye test in March. Optician Rahul Desmond saw swelling behind both eyes and sent her straight to hospital. Three days later surgeon Elspeth Garrow removed the tumour in an eleven-hour operation at St Orrin's Infirmary. Tests showed that it was not cancerous. Mrs Malbon, a teaching assistant, has lost her sense of smell and cannot drive for a year, but is expected to make an otherwise full recovery. Her husband Craig, 37, a plumber, gave up work for two months to look after their sons, Alfie, eight, and Noah, five. 'I had started to believe it was all in my mind,' she said. 'I nearly cancelled the eye test because it was raining.' She has since returned to the shop with a cake for Mr Desmond, who qualified only 18 months ago. Her sister Dawn is running a half marathon in October and has so far raised £3,600 for the ward. The Thornleigh Medical Centre said it could not discuss individual patients but had reviewed its procedures. Experts say most headaches are harmless, but that people should seek advice if they are worse in the morning or come with changes in vision. Mrs Malbon will have a scan every six months.
  supported:
  - "Kirsty Malbon, 34, visited her GP nine times and was prescribed antidepressants."
  - "The tumour was only discovered when she went for a routine eye test."
  - "Mrs Malbon has lost her sense of smell and cannot drive for a year."
  - "Rahul Desmond, who qualified 18 months ago, sent her straight to hospital."
  - "Tests showed the growth was not cancerous."
  unsupported:
  - "Mrs Malbon is running a half marathon in October and has raised £3,600."
  - "Surgeon Elspeth Garrow saw swelling behind both eyes and sent her to hospital."
  - "The teaching assistant had the tumour removed in a nine-hour operation."
  - "Her sister Dawn gave up work for two months to look after the boys."
  - "Her headaches were put down to stress for five years."
- context: |
    Rennick, of no fixed address, was caught after he left his own bank card in the kitchen of one of the houses. Sallowfield Crown Court heard that he had called on eleven people, all in their eighties or nineties, between June and August last year. He wore a yellow jacket and said he had come from the water company to check for a leak. While his victims ran the taps, he went through their bedrooms looking for cash and jewellery. Among the items taken were a set of war medals and a wedding ring, neither of which has been found. One woman said in a statement that she had since moved into a care home because she no longer felt safe. He had been out of prison for only five weeks when the offences began, and has 23 previous convictions. He pleaded guilty to all the charges at an earlier hearing. His lawyer said he was ashamed and had written to each of the victims. Passing a sentence of seven and a half years, the judge told him: "You chose these people because they were old, polite and alone." Speaking afterwards, Det Con Amy Shore praised the victims for their courage. She said genuine workers would always be happy to wait outside while a householder checked who they were. The water company said it ran a password scheme for vulnerable customers and urged relatives to sign them up. A second man seen waiting in a car has never been identified.
  supported:
  - "A man who posed as a water company worker to steal from elderly people has been jailed."
  - "A thief who was caught after leaving his bank card at a victim's home has been sentenced."
  - "A bogus caller who targeted 11 pensioners has been given more than seven years in prison."
  - "A repeat offender began preying on old people weeks after leaving jail, a court heard."
  - "War medals stolen by a fake workman are still missing."
  unsupported:
  - "A man who stole £30,000 from pensioners by posing as a workman has been jailed."
  - "Two men have been sentenced for tricking their way into the homes of elderly people."
  - "A jury has found a bogus water official guilty of a string of burglaries."
  - "A burglar who targeted the elderly to fund a drug habit has been sent to prison."
  - "Shaun Rennick has been jailed for seven and a half years for thefts from pensioners."
- context: |
    Television chef Marco Bellweather has been banned from driving for six months after he was caught doing 104mph on the way to a book signing. The 49-year-old was stopped on the Ferrow bypass on 2 February by PC Dana Whitlock, who had followed his sports car for three miles. He already had six points on his licence. Bellweather, who presents Supper in a Hurry, did not attend the hearing at Ludwell Magistrates' Court because he is filming abroad. He admitted speeding by letter. His solicitor, Priya Nandy, said he had been running late after a pipe burst at one of his four restaurants. She argued that a ban would make it hard for him to visit his 82-year-old mother, who lives in a remote village. But magistrate Colin Frayne said the chef could well afford a driver. He fined him £1,500 and ordered him to pay £120 in costs. Road safety campaigner Jill Ormond, whose son was killed on the same road in 2016, said the punishment was too light. She has collected 7,000 signatures calling for average speed cameras. Bellweather later apologised in a statement and said that he would be selling the car. His wife, the novelist Tess Arden, joked online that she had bought him a bicycle. The broadcaster said the case was a private matter and that the new series would go out in the spring as planned. Last year the chef closed his flagship seafood restaurant in Aldport following a dispute with the landlord over rent.
  supported:
  - "Marco Bellweather has been banned from driving for six months after he was caught doing 104mph."
  - "The 49-year-old admitted speeding by letter."
  - "Colin Frayne fined the chef £1,500 and ordered him to pay costs."
  - "Jill Ormond has collected 7,000 signatures calling for average speed cameras."
  - "Bellweather apologised and said he would be selling the car."
  unsupported:
  - "Bellweather, whose son was killed on the same road in 2016, already had six points on his licence."
  - "Priya Nandy had followed his sports car for three miles."
  - "His wife Tess Arden said the punishment was too light."
  - "The chef was caught on the way to visit his 82-year-old mother."
  - "He was stopped on the Ferrow bypass and later fined £120."
- context: |
    The club confirmed the news in a short statement on Sunday, less than a day after a 41-6 home defeat by Carrick Vale. Maguire had been head coach of the Stonebridge Stags for two and a half seasons and had a year left on his contract. He took them to the cup final in his first campaign, but they have won only three of their 16 league matches this term and are second from bottom. Forwards coach Tevita Moala will pick the team for the remaining six games. "This was not a decision we wanted to make, but the board felt it had to dismiss him while there is still time to stay up," said chairwoman Lorna Esk. "He leaves with our thanks." The Stags have been without several senior players for much of the winter, including their captain, who broke his leg in October. They were also docked five points for fielding an unregistered player, an error that the club blamed on its office staff. After Saturday's match Maguire told reporters that he had no intention of walking away and still had the backing of the dressing room. Average crowds have dropped below 4,000 for the first time in a decade. The supporters' trust said that the coach had been made a scapegoat for years of low investment. The club says it has already had a number of enquiries about the job and hopes to make a permanent appointment in the summer. The Stags visit bottom side Holloway Park on Friday night.
  supported:
  - "Stonebridge Stags have sacked head coach Maguire after a heavy home defeat."
  - "The struggling Stags have put Tevita Moala in charge for their last six matches."
  - "Maguire has lost his job after three wins in 16 league games."
  - "A fans' group says a dismissed coach has been unfairly blamed for his club's troubles."
  - "The Stags have parted company with the coach who led them to a cup final."
  unsupported:
  - "Maguire has resigned as head coach of Stonebridge Stags with a year left on his deal."
  - "Bottom-of-the-table Stonebridge Stags have dismissed their head coach."
  - "The Stags have sacked former Ireland international Maguire after a 41-6 loss."
  - "Tevita Moala has been appointed as the permanent head coach of the Stags."
  - "Stonebridge have fired their coach following a seventh defeat in a row."
