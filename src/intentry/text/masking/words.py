"""The model-written word lists behind masking."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ONES = _words("""
    zero nought one two three four five six seven eight nine
    cero uno dos tres cuatro cinco seis siete ocho nueve zéro deux trois quatre cinq sept huit neuf
    null eins zwei zwo drei vier fünf sechs sieben acht neun tre quattro cinque sei sette otto nove
    dois três quatro sete oito nul twee drie vijf zes zeven negen 공 영 일 삼 사 오 육 칠 팔 구
""")
TEENS = _words("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
TENS = _words("twenty thirty forty fifty sixty seventy eighty ninety")
SCALES = _words("hundred thousand")
ORDINALS = _words("""
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth
    sixteenth seventeenth eighteenth nineteenth twentieth thirtieth
""")
MONTHS = _words("""
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec
    enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
    janvier février mars avril mai juin juillet août septembre octobre novembre décembre
    januar februar märz juni juli oktober dezember
""")
SPELLING_ALPHABET = _words("""
    alpha alfa bravo charlie delta echo foxtrot golf hotel india juliet juliett kilo lima mike november oscar papa
    quebec romeo sierra tango uniform victor whiskey whisky xray yankee zulu zed zedd zee
""")
# What a recogniser writes for a letter or a digit, and what people say between them.
WITHIN_A_CODE = _words("""
    and are ate be bee de due een eat er erm for free hey hyphen dash dot slash space in is it oh or sea see so sorry
    tea then to too uh um un why won you as like capital november noise cough 이
""")
UNITS = _words("""
    dollar dollars buck bucks cent cents pound pounds quid pence euro euros usd gbp eur rupees rs inr yen won k percent
    am pm o'clock minute minutes min mins hour hours hr hrs day days week weeks month months year years mile miles km
    kg lb lbs oz ml cm mm ft inch inches gb mb tb mbps kwh points people x 원
""")
STREETS = _words("street st avenue ave road rd lane drive boulevard blvd court terrace crescent parkway highway")
MAIL_PROVIDERS = _words("gmail googlemail yahoo hotmail outlook icloud aol protonmail")
FILLERS = _words("uh um er erm noise cough actually")
BEFORE_A_THING = _words("a an the my your our their this that these those some any no another each every new in")
TITLES = _words("mr mrs ms miss mister dr doctor")

# Words that follow "this is" or a name without being one.
ORDINARY = _words("""
    a about above absurd account actually address after afternoon again against agent ahead alexa all almost alone
    already alright also always am amazon american an and annoying another any anyone anything anyway apple are around
    as asap at australian available away awesome awful back bad balance bank be because been before behind being below
    best better between big bot both british broken bull bullshit business busy but by call called can can't canadian
    cancel card care cash cause change charge cheap cheaper check chinese christmas clear close company complete confirm
    cool correct could crap crazy credit current customer cvc cvv date day debit did didn't different difficult do does
    doesn't don't done down due dumb during e each early easier easy either else email emergency empty en english enough
    error et european even evening ever every everyone everything exactly excellent expensive fair fake false family
    fantastic far fast fault few final fine first folks for fraud free french friday from full fun funny garbage german
    get give given go gone gonna good google got great guys had half happy hard has have he hello help her here hers hey
    hi high higher him his hmm home how however huge i i'd i'll i'm i've id ideal if illegal important in incorrect
    indian info insane inside instead insurance into invalid irish is isn't issue it it's italian its just kind kinda
    last late later legal legit less let like long look lost low lower ma'am madam made mail make many mastercard maybe
    me mine monday money more morning most much must my name near need never new next nice night no none nonsense normal
    not nothing now number nuts odd of off oh ok okay old on once online only open or order other our ours out outside
    over overdue paid part past pay payment perfect personal phone pin plain please pls plus plz policy poor possible
    premium pretty private probably problem quick quite rather ready real really report right robbery rubbish rude sad
    safe same saturday scam second secure see send sent service set she should sick silly simple since sir siri slow
    small sms so some someone something somewhere soon sorry spam spanish speaking spelt ssn start status still stolen
    stop strange stuck stupid such sunday super support suppose sure take taken team tell temporary terrible than thank
    thanks that that's the theft their them then there these they third this those though through thursday till time to
    today tomorrow tonight too top total tough transfer tricky true tuesday tv twice two txt uh um unable unclear und
    under unfair unknown until up update upset urgent us use usual valid very via visa wanna want was way we we're
    wednesday weird well were what what's when where whether which while who whose why with within without work worse
    worst worth would written wrong www y y'all yeah yes yesterday yet you you're your yours
""")
ORDINARY_ENDINGS = ("ing", "ed", "ly", "ous", "able", "ible", "ful", "less", "tion", "sion", "ment", "ive", "ical")

# Names that are also words, places or brands count only where a name is expected.
WORDLIKE_NAMES = _words("""
    amber april art august austin baker bell best bill bob brown carol charlotte chase christian cook dale dawn day dean
    don drew earl eve faith fox frank gene georgia grace grant gray green guy hall harry heather hill holly hope hunter
    iris ivy jack jackson jade jean jordan joy june king lane lee lily little long madison mark mason matt max may miles
    nick page park pat penny price ray reed rich rob robin rose ruby sandy smith stone sue summer victoria virginia ward
    white will wood young
""")
NAMES = _words("""
    aaron abby abdul abigail adam adams adrian ahmed aidan aisha alan albert alex alexander alexandra alfie ali alice
    alicia alison allen allison amanda amelia amit amy ana anderson andrea andrew andy angela anita ann anna anne annie
    anthony antonio arthur arun ashley bailey barbara barnes barry becky ben benjamin bennett bernard beth bethany betty
    beverly billy bobby bonnie brad bradley brandon brenda brett brian brianna brittany bruce bryan caleb callum cameron
    campbell carl carla carlos carmen caroline carolyn carter catherine cathy chapman charles charlie chen cheryl chloe
    chris christina christine christopher cindy claire clara clark clarke colin collins connor cooper cox craig curtis
    cynthia damian dan dana daniel danielle danny darren dave david davies davis debbie deborah debra denise dennis
    derek diana diane diego dominic donald donna doris dorothy douglas duncan dylan eddie edward edwards eileen elaine
    eleanor elena elizabeth ella ellen ellie elliot ellis emily emma eric erica erin ethan eugene eva evans evelyn
    fatima fiona fisher flores frances francesca francis fred frederick gabriel gail garcia gareth gary gavin gemma
    geoffrey george georgina gerald gillian glenn gloria gonzalez gordon graham greg gregory griffiths hannah harold
    harriet harris harrison hassan hayley hazel helen henry hernandez howard hugh hughes ian irene isaac isabel isabella
    jacob jacqueline jake james jamie jane janet janice jasmine jason jeff jeffrey jenkins jennifer jenny jeremy jerry
    jesse jessica jill jim jimmy joan joanna joanne jodie joe joel john johnny johnson jon jonathan jones jorge jose
    joseph josephine josh joshua josé joyce juan judith judy julia julian julie justin karen karl kate katherine
    kathleen kathryn kathy katie kayla keith kelly ken kenneth kerry kevin khan kieran kim kimberly kirsty kumar kyle
    larry laura lauren lawrence leah leanne leo leonard leslie lewis liam linda lindsey lisa liz logan lopez lori
    lorraine louise lucas lucy luis luke lydia lynn malcolm mandy manuel marc marcus margaret maria marie marilyn mario
    marion marshall martha martin martinez mary matthew maureen megan melanie melissa michael michelle miguel mike
    miller mitchell mohamed mohammad mohammed molly monica moore morgan morris muhammad murphy nancy naomi natalie
    natasha nathan neil nelson nguyen nicholas nicola nicole nigel noah norman o'brien oliver olivia omar owen pam
    pamela parker patel patricia patrick paul paula pauline pedro perez pete peter peterson philip phillip phillips
    powell priya rachel rahul raj ralph ramirez randy ravi raymond rebecca ricardo richard richards richardson rick
    ricky rita rivera robert roberto roberts robertson robinson rodriguez roger rogers ron ronald rosa rosemary ross roy
    russell ruth ryan sally sam samantha samuel sanchez sandra sara sarah scott sean shane shannon sharon shaun shaw
    shawn sheila shirley simon simpson singh sofia sophia sophie stacey stanley stella stephanie stephen steve steven
    stewart stuart susan suzanne sylvia tanya tara taylor ted teresa terry theresa thomas thompson tiffany tim timothy
    tina toby todd tom tommy tony torres tracey tracy trevor turner tyler valerie vanessa veronica vincent walker walter
    wang watson wayne wendy wilkinson william williams wilson wright yvonne zachary zoe
""")
