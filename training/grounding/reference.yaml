# Invented texts and claims about them. Model-labelled.
- context: |
    Home | Obituaries | Send Flowers | Contact
    Harlan Voss Tedder
    March 4, 1934 - November 19, 2018
    Share this tribute
    Harlan Tedder, 84, of Pike Hollow, died Monday at his daughter's home, surrounded by family.
    He was born in Corliss to Emmett and Ada (Rusk) Tedder, the youngest of six children.
    After two years as a radio operator in the Navy he enrolled at Wendover State College, earning a degree in chemistry in 1959.
    He taught science at Pike Hollow High School for 31 years and coached its wrestling team to state titles in 1972 and 1977.
    Plant a tree in memory
    In retirement Harlan ran for the county commission, where he served from 1994 until 2002 and was the driving force behind the new public library.
    He kept bees, played the banjo badly and never missed a home game.
    His book of local stories, Mud on the Running Board, came out in 2006.
    He married Lucille Ambry on June 10, 1961. She preceded him in death in 2013.
    Survivors include a daughter, Joan Kessler; two sons, Peter and Neil; and seven grandchildren.
    Services
    Visitation Friday 4 to 7 p.m., Orcutt Funeral Home
    Funeral Saturday 11 a.m., First Methodist Church, with burial to follow at Cedar Rise Cemetery
    In lieu of flowers the family suggests gifts to the school's scholarship fund.
    Guestbook (42 entries)
    Best teacher I ever had. - Tom R., class of 1980
    Copyright 2018 Orcutt Funeral Home. All rights reserved.
    Privacy | Terms
    Directions to the chapel | Order a printed memorial card
  supported:
  - "Harlan Tedder (March 4, 1934 – November 19, 2018) was a teacher, wrestling coach and county commissioner."
  - "He served in the Navy before graduating in chemistry from Wendover State College in 1959."
  - "Tedder and his wife Lucille, whom he married in 1961, had been wed for over fifty years when she died."
  - "A native of Corliss, he published a collection of local stories in 2006."
  - "He died at the age of 84, leaving three children."
  unsupported:
  - "Tedder died of heart failure on November 19, 2018, at his daughter's home."
  - "He served as a Navy radio operator in Korea and later taught science for 31 years."
  - "A Republican, he sat on the county commission from 1994 to 2002."
  - "He earned a chemistry degree in 1959 and a master's in education four years later."
  - "The high school's gymnasium was named after him in 1995."
- context: |
    Newsroom
    Investors | Careers | Media kit
    FOR IMMEDIATE RELEASE
    Calder Optics names Ingrid Salvesen chief executive
    TORHAVEN, 12 February 2020
    The board of Calder Optics today announced that Ingrid Salvesen will become chief executive officer on 1 May.
    She succeeds co-founder Martin Oyelaran, who is retiring after 22 years at the helm and will stay on as a non-executive director.
    Ms Salvesen joined the company in 2011 as head of research and has been chief operating officer since 2016.
    She led the purchase of lens maker Brightwater Glass in 2018 and oversaw the opening of the firm's second factory, in Pellam.
    Earlier she spent nine years at Norrland Instruments.
    She holds a doctorate in physics from the University of Askerby and is named on fourteen patents.
    "Ingrid knows every bench in every lab we have," said chairman Paul Dreve. "The board's choice was unanimous."
    "I am honoured, and I intend to keep us curious," Ms Salvesen said.
    Download photo (JPG, 2 MB)
    About Calder Optics
    Founded in 1998 in a rented garage, Calder Optics designs microscopes and surgical cameras for hospitals in 40 countries. It is based in Torhaven, employs 1,150 people and has been publicly listed since 2007. Revenue last year was 310 million euros.
    Press contact: Lena Marsh, communications office
    Related releases
    Fourth-quarter results to be published on 3 March
    Calder wins design award for portable scanner
    Sign up for email alerts
    This site uses cookies. Accept | Manage settings
    Back to top
    Print this release | Share by email | News archive
  supported:
  - "In February 2020, Salvesen was chosen to replace Martin Oyelaran as head of Calder Optics."
  - "She worked at Norrland Instruments for nine years before moving to Calder in 2011."
  - "It was established in 1998, went public in 2007 and has its headquarters in Torhaven."
  - "A physicist by training, she was responsible for the 2018 acquisition of Brightwater Glass."
  - "The company makes microscopes and surgical cameras and has more than 1,000 staff."
  unsupported:
  - "Salvesen was named in 2020 as the first woman to lead a listed company in Torhaven."
  - "She received her doctorate in physics from the University of Askerby in 2001."
  - "Calder bought Brightwater Glass for 45 million euros in 2018."
  - "It was founded in 1998 by Martin Oyelaran and Paul Dreve."
  - "She became chief operating officer in 2011 and holds fourteen patents."
- context: |
    Results | Calendar | Riders | Teams
    Tour of the Maren Valley 2015
    Final general classification, Sunday 23 August
    Five stages, 742 km
    1 Joris Vantongel (Team Aldera) 18h 02m 11s
    2 Mateo Quiroz (Sorrel Peak) at 14s
    3 Anders Holt (Team Aldera) at 1m 05s
    4 Remy Castaing (Bluewire) at 1m 40s
    Points jersey: Sean Daltry (Bluewire)
    Mountains jersey: Mateo Quiroz
    Best young rider: Anders Holt
    Advertisement
    Report by Cora Ibsen, posted 18:42
    Vantongel sealed the first stage-race victory of his career on Sunday, finishing safely in the bunch as Daltry sprinted to his second win of the week in Marenburg.
    The 27-year-old had taken the lead from Quiroz in Friday's time trial, which he won by 31 seconds.
    A former speed skater, he only turned professional in 2012 and missed most of last season with a broken pelvis.
    "I thought about stopping altogether," he said at the finish.
    Quiroz had worn the leader's jersey since winning alone on the summit of Col d'Arvel on stage two.
    Last year's champion, Piet Rooke, abandoned on stage four with a stomach bug.
    Of the 126 starters, 98 reached the finish of the twelfth edition of the race.
    Vantongel has already agreed to join Bluewire next season on a two-year deal, while Holt is staying put.
    Comments (8)
    Log in to reply
    Most read
    Ten winter tyres tested
    Organisers unveil route of the autumn classic
    Subscribe to our weekly newsletter for race previews, interviews and more
    Photo galleries | Podcast | About us | Advertise here
  supported:
  - "Vantongel won the 2015 Tour of the Maren Valley, 14 seconds ahead of Mateo Quiroz."
  - "He competed in speed skating before becoming a professional cyclist in 2012."
  - "Quiroz won the second stage and the mountains classification, finishing runner-up overall."
  - "It was the twelfth running of the race and covered 742 km over five stages."
  - "Riding for Team Aldera, Holt placed third and was the best young rider."
  unsupported:
  - "Vantongel, who was born in Marenburg, took his first stage-race win in August 2015."
  - "He broke his pelvis in a training collision with a car and missed most of 2014."
  - "Daltry won three stages and the points jersey for Bluewire."
  - "Rooke, champion in 2013 and 2014, withdrew on the fourth stage through illness."
  - "He retired from racing in 2021 to become a sporting director."
- context: |
    Heritage Register > Search > Entry 20417
    Print this page
    Saltcote Lighthouse
    Location: Gannet Point, parish of Ullery
    Status: protected, category A
    Date listed: 8 June 1976
    Description
    Tapering round tower of granite, 34 metres high, painted white with a single red band.
    Two single-storey keepers' cottages and a walled garden stand to the south.
    A spiral stair of 152 steps leads to the lantern.
    History
    Built between 1856 and 1859 to the design of engineer Josiah Crane, following the loss of the emigrant ship Marigold on the reef below.
    Stone was brought by sea from the quarries at Kell.
    The light first burned whale oil, was changed to paraffin in 1891 and was electrified in 1952.
    A fog horn, added in 1904, fell silent in 1987.
    The last keeper left when the station was automated in 1994.
    The original lens is now on show at Ullery Maritime Museum.
    Present use
    The light remains in service and can be seen for 21 nautical miles.
    The cottages were sold in 2001 to the Gannet Point Trust, which lets them to holidaymakers.
    The tower is open for guided visits on weekends from April to September. Children must be at least one metre tall to climb.
    Images (6)
    View on map
    Nearby entries: Ullery harbour wall; St Bride's chapel; ice house at Kell
    Record last updated 14 January 2019
    Is something wrong with this entry? Tell us.
    Inclusion in the register does not imply a right of public access.
    Search again | Help with using the register
  supported:
  - "Saltcote Lighthouse is a 34-metre granite tower on Gannet Point, completed in 1859."
  - "It was designed by Josiah Crane and erected after the wreck of the Marigold."
  - "The station was converted to electricity in 1952 and has had no keeper since 1994."
  - "It has been a protected structure since 1976 and is still an active light."
  - "The former keepers' houses, owned by a trust since 2001, serve as holiday accommodation."
  unsupported:
  - "It was built after the Marigold sank with the loss of 112 lives."
  - "At 34 metres, the granite tower is the tallest lighthouse on that coast."
  - "The light was automated in 1994 and is monitored from a control room in Kell."
  - "Its original lens, made in France, is displayed at Ullery Maritime Museum."
  - "A fog horn operated at the station from 1891 until 1987."
- context: |
    Music | Reviews | Tour dates | Shop
    The Paper Foxes announce third album
    By Dell Okonjo
    September 9, 2014, 10:15 am
    The Paper Foxes will release Low Tide Radio on November 3 through Marrow Records, their first record for the label after two with Tiny Anchor.
    The eleven songs were recorded over three weeks in a converted chapel with producer Sal Winter.
    It is the group's first release since drummer Kit Abara left last year; his place has been taken by Mona Reyes, formerly of Glass Orchard.
    Lead single "Harbour Lights Out" is streaming below and features guest vocals from folk singer Edie Thorne.
    Your browser does not support this player.
    Frontwoman Nell Garvey says that most of the lyrics were written while she was caring for her father.
    "It's a quiet record about a loud year," she told us.
    Garvey formed the band with her cousin, guitarist Tom Garvey, in Aldport in 2007.
    Their second album, Kindling, reached number 19 in 2011 and was shortlisted for the Meridian Prize.
    A deluxe vinyl edition, limited to 500 copies, adds two demos and a booklet of photographs.
    Tour dates
    Nov 10 Aldport, Corn Hall
    Nov 12 Ketterby, The Vault
    Nov 13 Dunmoor, Union Rooms
    Nov 15 Eastmere, Playhouse (sold out)
    Support on all dates comes from Little Ferry.
    Tickets for the remaining shows go on general sale this Friday at nine.
    Tags: indie, new releases
    You might also like
    Five debut albums that you missed this summer
    Follow us | Send a tip | Terms of use
  supported:
  - "Low Tide Radio is the third album by the Paper Foxes and was produced by Sal Winter."
  - "The band was started in Aldport in 2007 by cousins Nell and Tom Garvey."
  - "Abara left the group in 2013 and was replaced on drums by Mona Reyes."
  - "After two albums on Tiny Anchor, they moved to Marrow Records."
  - "Edie Thorne sings on \"Harbour Lights Out\", the first single from the eleven-track record."
  unsupported:
  - "Low Tide Radio came out on Marrow Records and entered the chart at number 8."
  - "Abara quit in 2013, citing musical differences, and Mona Reyes took over."
  - "Their second album, Kindling, peaked at number 19 and won the Meridian Prize."
  - "It was recorded in three weeks during May 2014 in a former chapel near Dunmoor."
  - "Garvey studied painting at art school and designs all the band's sleeves."
- context: |
    Skip to content
    University of Carrow | Department of Earth Sciences
    People > Academic staff
    Professor Amara Diallo-Finch
    Chair of Volcanology
    Room 3.12, Lyle Building
    Office hours: Tuesdays 2 to 4
    Biography
    I grew up in Port Sennet and took my first degree in geology at Elmsworth (1991), followed by a PhD at the Tavira Institute (1996) on the gases released by lava lakes.
    After five years at the Mount Orsa Observatory, where I was duty scientist during the 1999 eruption, I came to Carrow as a lecturer in 2001.
    I was promoted to professor in 2010 and was head of department from 2013 to 2017.
    My group builds small drones that sample volcanic plumes.
    Honours
    2008 Hallam Medal, Geological Union
    2015 Elected Fellow, National Academy of Sciences and Letters
    2019 Vice-Chancellor's award for teaching
    Books
    Breathing Mountains (Lantern Press, 2012), for general readers; translated into six languages
    Field Methods in Gas Geochemistry (2018), with Oskar Renn
    Service
    Editor, Journal of Eruption Studies, 2011 to 2016
    Member of the government's advisory panel on natural hazards
    Teaching
    ES101 The Restless Planet
    ES340 Hazards and Society
    Prospective students
    I am not taking on new doctoral students this year, as I will be on research leave from January. Please contact the graduate office about other supervisors.
    Department news
    Open day booking is now live
    New rock store opens in the basement of the Lyle Building
    Accessibility | Freedom of information | Staff login
    Page last edited 2 October 2021
    Campus map | Library | Contact the department
  supported:
  - "Diallo-Finch is a volcanologist who has been a professor at the University of Carrow since 2010."
  - "She studied geology at Elmsworth and completed a doctorate at the Tavira Institute in 1996."
  - "She was working at the Mount Orsa Observatory when an eruption took place in 1999."
  - "Her honours include the 2008 Hallam Medal and an academy fellowship in 2015."
  - "She wrote the popular book Breathing Mountains and edited the Journal of Eruption Studies."
  unsupported:
  - "Diallo-Finch was born in 1969 and raised in Port Sennet."
  - "She wrote her thesis on lava lake gases under the supervision of Oskar Renn."
  - "She joined Carrow in 2001 and served as dean of science from 2013 to 2017."
  - "She received the Hallam Medal in 2008 for her forecast of the Mount Orsa eruption."
  - "Her 2012 book Breathing Mountains was translated into six languages and adapted for television."
- context: |
    What's on | Book tickets | Membership | Cafe
    The Winter Orchard (12A)
    Drama, 2017, 108 minutes
    Director: Pavel Oresky
    Screenplay: Pavel Oresky and June Halloran
    Cast: Marit Solheim, Dara Quill, Benedict Ashe
    Music: Yara Toussaint
    Showing Fri 16 to Thu 22 March, Screen 2
    A widowed apple grower takes in a runaway soldier during the last months of a civil war, and must decide what to tell the neighbours when the snow melts.
    Adapted from Halloran's own 2009 novel, Oresky's second feature was shot in black and white over a single winter in the Tessaly hills.
    It had its world premiere at the Lindau Bay Film Festival last September, where Solheim took the prize for best actress.
    Quill, a carpenter whom the director met on a train, had never acted before.
    "Spare, tender and quietly devastating" - The Evening Courier
    Four stars - Reel Monthly
    Special event
    Saturday's 6pm screening will be followed by a conversation with producer Hattie Lorne of Northlight Pictures.
    Times
    Fri 3.30, 8.15
    Sat 1.00, 6.00
    Sun 4.45 (with captions)
    Mon to Thu 8.15
    Prices
    Adults 9.50, concessions 7.00, members 6.00
    Latecomers will be admitted only at the manager's discretion.
    Also this week
    Oresky's debut, Salt Road (2013), returns for one night only on Wednesday.
    Family matinee: The Clockwork Goose
    The Regal is an independent cinema run by a charity. Every ticket you buy helps to keep our projectors turning.
    Find us | Hire the cinema | Join the mailing list
    Gift vouchers are on sale at the box office
  supported:
  - "The Winter Orchard is a 2017 black-and-white drama directed by Pavel Oresky."
  - "It is based on a 2009 novel by June Halloran, who co-wrote the script."
  - "Solheim was named best actress at the Lindau Bay Film Festival, where the film was first shown."
  - "Oresky made his first feature, Salt Road, four years before The Winter Orchard."
  - "The film, scored by Yara Toussaint, marked the acting debut of Dara Quill."
  unsupported:
  - "The Winter Orchard was filmed in the Tessaly hills on a budget of two million dollars."
  - "It premiered at Lindau Bay, where it won the awards for best actress and best director."
  - "Solheim starred in both Salt Road and The Winter Orchard for Oresky."
  - "Halloran's 2009 novel, on which it is based, was inspired by her grandmother's life."
  - "It was submitted as the national entry for a foreign-language film award."
- context: |
    The Fenwick Gazette
    News | Sport | Politics | Notices
    Election 2016: Ostrey North declared
    Updated 6 May 2016, 04:12
    By political reporter Sam Udall
    Leila Marchetti (Progress) 14,882
    Hugh Danby (Union) 14,105
    Carol Wen (Green Alliance) 3,310
    Bill Stroud (Independent) 902
    Majority 777
    Turnout 61.4%
    Progress gain from Union
    Marchetti, a 41-year-old former midwife, has unseated the fisheries minister after two recounts.
    Mr Danby had held the seat since 1999 and had beaten her by more than 4,000 votes five years ago.
    She built her campaign around the closure of the maternity unit at Ostrey General, where she worked for twelve years.
    "This town asked to be listened to, and tonight it has been," she told supporters at the Drill Hall.
    A mother of twins, she has sat on the borough council since 2012 and says she will give up that role in the summer.
    Mr Danby, 66, thanked his staff and said he would not stand again.
    He was appointed to the fisheries post in 2013, having earlier chaired the assembly's transport committee.
    Ms Wen doubled her party's share of the vote, while Mr Stroud lost his deposit.
    Across the region
    Ostrey South: Union hold
    Fenwick Vale: Progress hold
    Kell and the Isles: counting begins at noon because fog has delayed the ballot boxes
    New members will be sworn in next Wednesday.
    Gallery: the night in pictures
    Have your say on our letters page
    Get the Gazette delivered for less with our spring subscription offer
    Weather | Crossword | Place an advert
  supported:
  - "Marchetti won Ostrey North for Progress in 2016, defeating Hugh Danby by 777 votes."
  - "She had stood unsuccessfully against Danby in 2011."
  - "Before her election she was a midwife at Ostrey General and a borough councillor."
  - "Danby represented the constituency from 1999 to 2016 and became fisheries minister in 2013."
  - "Wen came third for the Green Alliance, with 3,310 votes."
  unsupported:
  - "Marchetti took the seat in May 2016 and was re-elected with a larger majority in 2021."
  - "She trained as a midwife in Fenwick and spent twelve years at Ostrey General."
  - "Danby, a former trawler owner, was made fisheries minister in 2013."
  - "She has led the Progress group on the borough council since 2012."
  - "He served as transport minister before losing his seat after two recounts."
- context: |
    Our story | Beers | Taproom | Stockists
    Are you over 18? Yes / No
    Crooked Heron Brewing
    Small batches from the edge of the marsh
    2009
    Schoolfriends Abe Lindgren and Rosa Whitcombe start brewing in a dairy shed at Fallow End with second-hand kit and a loan from Rosa's aunt.
    2011
    Our oatmeal stout, Night Wader, takes gold at the National Small Brewers' Cup.
    2014
    We outgrow the shed and move to the old railway goods yard in Wexcombe. Capacity goes up fivefold.
    2016
    More than 1,800 of you chip in to our crowdfunder, and the taproom opens in December.
    2019
    Floods put a metre of water through the brewhouse. We are shut for four months. Friends at Tolland Ales brew our beer for us in the meantime.
    2021
    Abe steps back to go sailing. Rosa becomes managing director, and Kofi Brandt joins as head brewer.
    Today
    There are 26 of us, and solar panels supply half of our electricity. Spent grain goes to the cows back at Fallow End.
    Core range
    Reed Cutter, pale ale, 4.2%, our best seller
    Night Wader, stout, 5.6%
    Bittern, best bitter, 3.9%
    Dry Dock, alcohol-free lager
    Tours run every Saturday at noon and last about an hour. Booking is essential, and dogs are welcome in the yard.
    Free delivery on boxes of twelve or more
    Basket (0)
    Trade enquiries | Jobs | Gift cards
    Please drink responsibly.
    Website by Pixel Barn, all photographs by friends of the brewery
    Delivery information | Returns | Cookie settings
  supported:
  - "Crooked Heron is a brewery founded in 2009 by Abe Lindgren and Rosa Whitcombe."
  - "It began in a dairy shed and relocated to a former goods yard in Wexcombe five years later."
  - "Its 5.6% stout, Night Wader, won a gold award in 2011."
  - "Flooding closed the brewery for four months in 2019, during which Tolland Ales made its beer."
  - "Whitcombe has run the company, which has 26 staff, since 2021."
  unsupported:
  - "It raised £400,000 from over 1,800 backers and opened a taproom in 2016."
  - "Lindgren and Whitcombe, who met at university, started the business at Fallow End."
  - "Brandt moved from Tolland Ales to become head brewer in 2021."
  - "Its best-selling beer is Reed Cutter, a pale ale introduced in 2012."
  - "The brewery exports to eleven countries and owns three pubs."
- context: |
    Club | Fixtures | Tickets | Academy
    Official site of Eastmere Town
    Signing: Baptiste is a Mariner
    Posted 31 January 2018 by the media team
    We are delighted to confirm the arrival of defender Yannick Baptiste from Port Selby for an undisclosed fee.
    The 24-year-old has signed until June 2021 and will wear the number 5 shirt.
    Born in Sainte-Claire, Baptiste came through the youth ranks at Castlegate City but left without playing for the first team.
    He spent the 2013-14 season on loan at Harwick Rovers, then joined Port Selby on a free transfer in the summer of 2014.
    He went on to make 131 appearances for them, scoring nine goals, and was the supporters' player of the year when they won promotion in 2016.
    He has four caps at under-21 level.
    Manager Dougie Strachey said: "He is quick, he is left-footed and he talks all game long. We tried to get him in August and I am glad that we went back."
    Yannick said: "My brother lives ten minutes from the ground, so I have been hearing about this place for years."
    He is cup-tied for Saturday but could make his debut at Dunmoor on 10 February.
    He is our third addition of the window, after goalkeeper Lars Eide and winger Tobi Cole.
    Watch the full interview on Mariners TV
    Next match
    Eastmere Town v Redmarsh, Cup fourth round, 3pm
    Half-season tickets are still available from the club shop
    Principal partner: Holm Construction
    Share this story
    Club shop | Hospitality | Contact the ticket office
  supported:
  - "On 31 January 2018, Eastmere Town announced the signing of Baptiste on a contract running to 2021."
  - "He is a left-footed defender who was born in Sainte-Claire."
  - "A product of the Castlegate City youth system, he had a loan spell with Harwick Rovers."
  - "He scored nine times in 131 games for Port Selby and helped them to promotion in 2016."
  - "Baptiste moved to Port Selby without a fee in 2014 and has played internationally at under-21 level."
  unsupported:
  - "Baptiste joined Eastmere Town in January 2018 for a club-record fee."
  - "He made his Eastmere debut on 10 February in a 1–0 win at Dunmoor."
  - "He played 22 matches on loan at Harwick Rovers in the 2013–14 season."
  - "He captained Port Selby to promotion in 2016 and was voted player of the year."
  - "Born in Sainte-Claire, he entered the Castlegate City academy at the age of nine."
- context: |
    Arts > Obituaries
    Subscribe | Sign in
    Odile Varnay, sculptor of giant birds, dies at 91
    By Frances Teague
    Published 7 July 2012
    Odile Varnay, whose welded steel herons and cranes stand in parks and airports in a dozen countries, died on 2 July at her farmhouse near Lusk.
    Her gallery confirmed the death.
    The daughter of a blacksmith, she learned to weld in a shipyard during the war and did not enter art school until she was 30.
    She studied at the Brenne Academy under Anton Kiel, whom she married in 1955. They separated ten years later.
    Story continues below
    Recognition came slowly. For years she earned her living making garden gates.
    Her breakthrough was Migration, a flock of 40 birds hung in the central station at Aldport in 1968.
    She represented her country at the Tavira Biennale in 1974, and the National Gallery gave her a retrospective in 1996.
    She twice turned down a state honour, saying that she had nowhere to wear it.
    When arthritis forced her to put down the torch in her eighties, she took up drawing in charcoal.
    "She made two tonnes of metal look as if it was about to leave," said the curator Simon Achebe.
    She is survived by a son, Luc, a marine biologist.
    Her studio is to be left to the town.
    Correction: an earlier version of this article misspelled the name of her teacher.
    More in Arts
    Summer exhibitions worth the journey
    Opera house names its new director
    Today's paper | Newsletters | Help
  supported:
  - "Varnay was a sculptor known for large birds made of welded steel."
  - "She was married to Anton Kiel, her teacher at the Brenne Academy, from whom she separated in 1965."
  - "She came to prominence in 1968 with Migration and exhibited at the Tavira Biennale six years later."
  - "She died near Lusk on 2 July 2012, aged 91."
  - "A blacksmith's daughter, she picked up welding through wartime shipyard work."
  unsupported:
  - "Varnay was born in Lusk, where her father worked as a blacksmith."
  - "She won the sculpture prize at the 1974 Tavira Biennale and had a retrospective in 1996."
  - "She refused state honours in 1980 and 1992."
  - "She died in her sleep at her farmhouse in July 2012 after a long illness."
  - "She taught at the Brenne Academy alongside Anton Kiel, whom she married in 1955."
- context: |
    Regional Transit Authority
    Plan a trip | Fares | Alerts | Projects
    Media release, October 14, 2019
    Green Line extension opens Saturday
    Trains will begin carrying passengers between Union Square and Alder Heights at 5 a.m. on October 19.
    The 6.8-mile extension adds five stations: Foundry, Mercy Hospital, Kessler Park, College Avenue and Alder Heights.
    Rides will be free all weekend.
    Voters approved a half-cent sales tax for the project in 2012, and ground was broken in April 2015.
    The final cost was $890 million, of which the federal government supplied 40 percent.
    Opening had been planned for 2018 but was put back after crews struck an unmapped sewer while digging the tunnel under the Tamarack River.
    "This cuts a fifty-minute bus ride to eighteen minutes," said general manager Denise Okada.
    By the numbers
    22,000 weekday riders expected by 2025
    14 new vehicles built by Norvane Rail
    1,200 parking spaces at Alder Heights
    Trains every 10 minutes at peak times
    Mercy Hospital is the only underground stop. Its walls carry a tile mural by local artist Ben Yazzie.
    The Green Line first opened in 1998 and, with the extension, will be 19 miles long.
    Bus routes 14 and 62 will be discontinued on November 3, and route 9 will be rerouted to meet trains at Foundry.
    A further extension to the airport is being studied but has no funding.
    Media are invited to a preview ride on Thursday.
    Translate this page
    Customer service is open daily
    Lost property | Accessibility | Work with us
  supported:
  - "The extension runs 6.8 miles from Union Square to Alder Heights and has five stations."
  - "Construction began in 2015, three years after voters backed a sales tax to pay for it."
  - "It cost $890 million and was delayed by the discovery of a sewer during tunnelling."
  - "Mercy Hospital is an underground Green Line station decorated with a mural by Ben Yazzie."
  - "The line, which dates from 1998, was given 14 new Norvane Rail vehicles for the project."
  unsupported:
  - "The sales tax for the project passed in 2012 with 58 percent of the vote."
  - "It carried 22,000 weekday riders in its first year of operation."
  - "The $890 million cost was shared equally by federal and local government."
  - "Alder Heights is an elevated station with two platforms and 1,200 parking spaces."
  - "Okada, general manager since 2014, previously ran the city's bus network."
- context: |
    Books | Authors | Events | Rights
    Lantern Press
    Home / Authors / Tomas Ekwueme
    Tomas Ekwueme was born in 1978 in Marsa and moved to Ketterby with his family when he was eleven.
    He worked as a night porter, a court interpreter and a radio producer before turning to writing full time.
    His first novel, The Interpreter's Coat, won the Ashby First Book Award in 2010.
    He lives on a houseboat with his partner and teaches one term a year at the University of Carrow.
    Titles by this author
    The Interpreter's Coat (2009), paperback, 288 pages
    Add to basket
    A Map of Small Rivers (2013), stories, 204 pages
    Out of stock
    Nine Nights in Marsa (2018), hardback, 412 pages
    Add to basket
    About the latest book
    Returning for his grandmother's funeral, a tax inspector finds that he has inherited a cinema and all of its debts. A comic novel about what we owe and to whom.
    Shortlisted for the Meridian Fiction Prize
    A Sunday Courier book of the year
    Audiobook read by the author
    Rights sold in fourteen territories; television rights optioned by Northlight Pictures
    Praise
    "Funny on every page and sad on every other." Hester Vane
    Upcoming events
    12 May, Wexcombe Literary Festival, in conversation with June Halloran
    3 June, Aldport Central Library, free entry
    Reading group notes (PDF)
    For review copies please contact our publicity department.
    We are sorry, but we cannot accept unsolicited manuscripts.
    Follow us for news of forthcoming titles
    Catalogue | Trade orders | Privacy notice
  supported:
  - "Tomas Ekwueme (born 1978) is a novelist and short-story writer who teaches at the University of Carrow."
  - "Born in Marsa, he has lived in Ketterby and once worked as an interpreter in the courts."
  - "His 2009 debut, The Interpreter's Coat, received the Ashby First Book Award the following year."
  - "Nine Nights in Marsa, published in 2018, is a comic novel about a tax inspector who inherits a cinema."
  - "It made the Meridian Fiction Prize shortlist and was optioned for television by Northlight Pictures."
  unsupported:
  - "Ekwueme's family fled a civil war and settled in Ketterby when he was eleven."
  - "He studied law at Carrow and worked as a night porter and radio producer."
  - "His story collection A Map of Small Rivers won the Ashby award in 2013."
  - "Nine Nights in Marsa was made into a six-part television series by Northlight Pictures."
  - "He is a regular columnist for the Sunday Courier and lives on a houseboat."
- context: |
    Visit Tessaly | Places | Walks | Where to stay
    Weather today: 14 degrees, showers
    Lake Orrin Nature Reserve
    Open all year, dawn to dusk
    Area: 640 hectares
    Managed by: Tessaly Wildlife Trust
    Nearest village: Brack (3 km)
    It is hard to believe that this was once a gravel pit.
    Digging stopped in 1971, the hollows filled with water, and the trust bought the land from the quarry company in 1983.
    It was declared a national reserve in 1992.
    More than 210 kinds of bird have been recorded here. Bitterns have bred in the reed beds since 2006, and in winter up to 5,000 geese roost on the lake.
    Otters returned by themselves in the nineties. Beavers were released in a fenced area in 2020.
    A herd of ponies keeps the meadows open for orchids.
    Facilities
    Visitor centre with cafe, opened in 2011 by broadcaster Alys Penhale
    Six hides, four with wheelchair access
    Circular trail, 8 km, mostly level
    Binocular hire
    Please note
    No swimming, fishing or boating.
    Dogs are allowed on the southern path only.
    The north boardwalk is closed for repairs until further notice.
    Getting here
    Bus 27 from Lusk stops at the gate every hour except on Sundays. Parking is free for members.
    Rated 4.6 from 318 reviews
    "Saw a kingfisher within five minutes. Good scones too." Visitor, last August
    Add to my trip
    You may also enjoy: Brack Water Mill, Lusk Castle, the Tessaly Steam Railway
    Download our free guide to autumn walks
    Maps | Events calendar | Contact the tourist office
  supported:
  - "Lake Orrin is a 640-hectare nature reserve near Brack, on the site of old gravel workings."
  - "It was acquired by the Tessaly Wildlife Trust in 1983 and gained national status nine years later."
  - "Over 200 bird species have been seen there, including breeding bitterns."
  - "The site has six hides and a visitor centre that Alys Penhale opened in 2011."
  - "Its mammals include otters, grazing ponies and, since 2020, beavers."
  unsupported:
  - "Gravel was extracted at the site from 1938 until 1971."
  - "The lake, which is up to 18 metres deep, holds as many as 5,000 geese in winter."
  - "Otters and beavers were both reintroduced to the reserve by the trust."
  - "Its lottery-funded visitor centre was opened in 2011 by Alys Penhale."
  - "It became a national reserve in 1992 and attracts about 90,000 visitors a year."
- context: |
    GameWire
    News | Reviews | Guides | Forums
    Lanternfall studio bought by Redgate Interactive
    Mika Torrance, senior editor
    Tue 8 Jun 2021
    Publisher Redgate Interactive has acquired Moth and Candle, the eighteen-person studio behind the puzzle adventure Lanternfall.
    Terms were not disclosed.
    The developer will keep its name and its office in Torhaven, and founders Suvi Aalto and Greg Pemberton will continue to run it.
    The pair set up the company in 2014 after being laid off from Ironbark Games.
    Their first title, the mobile word game Inkwell, sold poorly, and they have said that they were six weeks from closing when Lanternfall launched on PC in March 2018.
    It has now sold three million copies.
    Console versions followed in 2019, along with an expansion called The Drowned Stair.
    In the game, players guide a lamplighter's apprentice through a city where shadows are solid.
    It won best art direction at the Golden Pixel Awards and was nominated for its music, composed by Ren Ishikawa.
    Read our review: 9/10
    "We want to make games and let somebody else do the spreadsheets," Aalto wrote in a blog post.
    A sequel is in early development, but there is no date yet.
    This is the third studio that Redgate has bought this year, following racing specialist Apex Nine and the porting house Bitferry.
    We may earn a commission from links on this page.
    124 comments
    Trending
    Every showcase announcement in one place
    The best handheld games to take on holiday this summer
    About us | Review policy | Advertise
  supported:
  - "Moth and Candle is a Torhaven game developer founded in 2014 by two former Ironbark Games employees."
  - "Its purchase by Redgate Interactive, for an undisclosed sum, was reported in June 2021."
  - "Lanternfall is a puzzle adventure released for PC in 2018 and for consoles the next year."
  - "It had sold three million copies by 2021 and received a Golden Pixel award for its art."
  - "The studio's debut was Inkwell, a commercially unsuccessful word game for mobile devices."
  unsupported:
  - "Aalto and Pemberton, a married couple, founded the studio after leaving Ironbark Games."
  - "Its first game, Inkwell, was released for mobile phones in October 2015."
  - "Ishikawa won a Golden Pixel award for the soundtrack to Lanternfall."
  - "A sequel, The Drowned Stair, is due to be published by Redgate in 2023."
  - "The game sold three million copies, half of them on consoles."
- context: |
    St Aldric's School
    About | Admissions | Alumni | Term dates
    Parent portal login
    A short history
    The school was founded in 1872 by the wool merchant Ezra Holroyd, to educate thirty sons of his mill workers.
    Lessons were held above a chapel in Canal Street until 1901, when we moved to our present site on Beacon Hill.
    During the Second World War the buildings served as a military hospital, and pupils were sent to Brack.
    Girls joined the sixth form in 1975, and the school became fully mixed in 1988.
    Boarding ended in 1996.
    A fire destroyed the library in 2003; its replacement, designed by former pupil Nadia Ferris, opened two years later.
    At a glance
    Pupils: 860, aged 11 to 18
    Head: Dr Colin Mbeki (since 2017)
    Houses: Holroyd, Lister, Crane and Fairfax
    Motto: By patient work
    Colours: green and silver
    Former pupils
    Sir Alec Tarn, surgeon
    Beth Ormerod, champion rower
    Jude Marlowe, singer
    Latest news
    Under-15 hockey team reaches the county final
    Tickets are on sale for the spring musical
    Inspectors rate the school excellent in all areas (March 2022)
    Dates for your diary
    Open morning, Saturday 1 October
    Entrance examination, 14 January
    Founder's Day service, 9 May
    About one pupil in five receives help with fees. To find out whether your family might qualify, please speak to the bursar's office in confidence.
    Do you have old photographs or uniforms? Our archivist would love to hear from you.
    Site map | Policies | Vacancies
    Uniform shop | Lunch menus | Contact the office
  supported:
  - "St Aldric's is a co-educational school for ages 11 to 18, established in 1872."
  - "It was set up by Ezra Holroyd, a wool merchant, and has occupied Beacon Hill since 1901."
  - "It first took sixth-form girls in 1975 and stopped taking boarders in 1996."
  - "A new library by ex-pupil Nadia Ferris opened in 2005 after the old one burned down."
  - "Its alumni include the rower Beth Ormerod and the singer Jude Marlowe."
  unsupported:
  - "The school moved in 1901 to Beacon Hill, on land given by Holroyd's widow."
  - "Its library was destroyed in 2003 by a fire caused by faulty wiring."
  - "Mbeki, the school's twelfth head, took up the post in 2017."
  - "The buildings were used as a military hospital in both world wars."
  - "It has 860 pupils, who are divided among six houses."
- context: |
    Shipping Record Online
    Fleet lists | Yards | Wrecks | Forum
    Vessel file: MV Countess of Kell
    Type: passenger and car ferry
    Builder: Dunnet Brothers, Port Averil, yard number 412
    Launched: 17 April 1964
    Length: 71 m
    Speed: 15 knots
    Capacity: 600 passengers, 50 cars
    Owners
    1964 to 1989 Northern Isles Steam Packet
    1989 to 2004 Adriana Lines, renamed Stella Verrano
    Notes contributed by R. Gilchrist
    She was the company's first drive-on ship and took up the Ullery to Kell crossing in July of her launch year, replacing the steamer Puffin.
    In January 1973 she picked up all eleven crew of the trawler Good Intent in a severe gale, for which Captain Angus Roy was decorated.
    She ran aground in fog off Gannet Point in 1981 and was refloated after three days. There were no injuries.
    New engines were fitted during the repairs.
    Displaced by a larger vessel, she was sold abroad and spent fifteen summers taking tourists to the island of Verrano.
    A campaign to bring her home as a floating museum failed to raise enough money, and she was broken up in 2005.
    Her bell hangs in the ferry terminal at Kell.
    Photographs (23)
    Forum replies
    My grandfather was a steward on her. Does anybody have a crew list from the seventies? - islander58
    Best bacon rolls afloat. - DaveM
    You must be registered to post.
    Previous vessel | Next vessel
    This site is run by volunteers and relies on your donations to stay online.
    Search the archive | Submit a photograph
  supported:
  - "Countess of Kell was a car ferry built by Dunnet Brothers and launched in April 1964."
  - "She entered service between Ullery and Kell in July 1964, succeeding the Puffin."
  - "In 1973, under Captain Angus Roy, she rescued the crew of a trawler."
  - "She was sold to Adriana Lines in 1989 and became the Stella Verrano."
  - "The ship was re-engined after a 1981 grounding and was scrapped in 2005."
  unsupported:
  - "She was launched at Port Averil on 17 April 1964 by the wife of the company's chairman."
  - "She grounded off Gannet Point in 1981 after her radar failed."
  - "After an attempt at preservation fell through, she was scrapped in Turkey in 2005."
  - "The 71-metre vessel could carry 600 passengers and 80 cars."
  - "Her sister ship, Duchess of Ullery, was completed a year later."
- context: |
    Chess Federation Bulletin
    Ratings | Clubs | Juniors | Contact
    National Championship 2022, Wexcombe Town Hall, 6 to 14 August
    Final standings after nine rounds
    1 Anika Rao 7.5
    2 Dmitri Halloway 7
    3 Felix Oduya 6.5
    4 Greta Lund 6
    Full crosstable | Download games
    Rao makes history
    Report: Martin Eastlake
    At 19, Anika Rao has become the first woman to win the open national title.
    Seeded sixth in a field of 48, she went through the event unbeaten and overtook five-time champion Halloway by defeating him in the last round, in a rook ending that lasted 84 moves.
    The result also gives her a second grandmaster norm. She needs one more.
    Rao learned the game from her grandfather at the age of five and plays for the Ketterby Knights.
    She was national under-14 champion in 2016 and became an international master in 2020.
    She is in her first year of a mathematics degree at Elmsworth.
    "I had a train booked for four o'clock," she said. "I am quite pleased that I missed it."
    She receives 5,000 pounds and a place in the national team for the autumn's continental championship.
    Other prizes
    Seniors: Walter Prynne
    Best game: Oduya against Lund, round three
    The federation thanks the arbiters, the town council and our sponsor, Calder Optics.
    Next year's championship will be held in Aldport.
    Notices
    Membership renewals are due by 1 September.
    Volunteers are wanted for the schools programme, and no playing strength is required.
    Archive of earlier bulletins
    Find a club | Laws of the game
  supported:
  - "In August 2022, Rao became the first female winner of the open national championship."
  - "She scored 7.5 out of 9 without a loss, finishing half a point ahead of Dmitri Halloway."
  - "Taught chess by her grandfather, she earned the international master title in 2020."
  - "She studies mathematics at Elmsworth and represents the Ketterby Knights."
  - "Halloway, a five-time national champion, was runner-up at Wexcombe in 2022."
  unsupported:
  - "Rao was awarded the grandmaster title after winning the 2022 national championship."
  - "At 19, she was the youngest player and the first woman ever to take the title."
  - "She was born in Ketterby and began playing chess at the age of five."
  - "She won the national under-14 title in 2016 and the under-18 title in 2019."
  - "Halloway won his five championships consecutively between 2017 and 2021."
