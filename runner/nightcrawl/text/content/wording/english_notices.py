"""What walls, shells and error pages tell their reader in English."""

from nightcrawl.text.content.wording import Kind

PAGE = (
    "(?:(?:web ?)?page|url|link|file|document|resource|content|article|story|post|video|item|product|listing|job"
    "|thread|topic|profile|account|blog|(?:web ?)?site|tweet|question|repository|channel|paste|note)"
)
_STORY = "(?:article|story|post|content|report|piece|analysis|interview|newsletter|chapter|feature|answer|text)"
LOG_IN = "(?:(?:log|sign)[ -]?(?:in|on)|authenticate)"
_JOIN = f"(?:{LOG_IN}|sign[ -]?up|register|join|create (?:an?|your) (?:free )?account|enter your email)"
READ_ON = (
    "(?:(?:continue|keep|carry on|finish) reading|read (?:on\\b|the rest|more\\W?$)"
    f"|(?:read|unlock|view|access|see|get) (?:just )?(?:this|the (?:full|entire|whole|complete|rest of (?:this|the))) "
    f"(?:\\w{{1,12}} )?{_STORY})"
)
CANNOT = "(?:can ?not|can't|could ?not|couldn't|unable to|weren't able to|(?:not|n't) been able to|did ?n[o']t)"
GONE = (
    f"(?:{CANNOT} be (?:found|located)|not (?:be )?found|(?:does ?n[o']t|did ?n[o']t) (?:\\w{{1,8}} to )?exist"
    "|no longer (?:exists?|available|here|active|online|accepting)"
    "|(?:is ?n[o']t|is no longer) (?:available(?! right now| in | from )|here)"
    "|(?:has|have|was|is)(?: been)? (?!temporarily)(?:\\w{1,12}ly )?"
    "(?:removed|deleted|moved|taken down|unpublished|suspended|expired|gone|missing|unavailable|deactivated|retired))"
)
STATUS = (
    "(?:bad (?:request|gateway)|unauthori[sz]ed|forbidden|(?:method )?not (?:allowed|acceptable|implemented)"
    "|(?:request|gateway|connection) time(?:d |-| )?out|too many requests|(?:internal )?server error|internal error"
    "|service (?:temporarily )?(?:un|not )available|unavailable (?:for|due to) legal reasons"
    "|backend fetch failed|access (?:is )?(?:denied|forbidden)"
    "|permission denied|(?:proxy|application|runtime|database|network|unknown|unexpected|system|server) error)"
)

NOTICES = {
    Kind.CHALLENGE: r"""
        (?:verif(?:y|ying|ies)|confirm|prove|make sure|making sure|check|know|show us) (?:that |if )?you
            (?:'re| are) (?:an? )?(?:real )?(?:human|person|not an? (?:ro)?bot)
        checking (?:your browser|if the site connection)
        (?:please wait .{0,30})?(?:review|ensure|verify|check) the security of your connection
        (?:verifying|validating) (?:your|the) (?:browser|connection|device|request)
        your (?:request|browser|connection) is being (?:verified|checked)
        (?:please )?enable (?:javascript and cookies to continue|js and disable any ad ?blocker)
        (?:detected|noticed|seen|seeing) (?:some |an? )?
            (?:unusual|suspicious|automated|abnormal) (?:traffic|activity|requests?|behaviou?r)
        (?:unusual|suspicious|automated) (?:traffic|activity|requests) (?:from|on) your
        (?:complete|solve|pass) (?:the|this) (?:security check|captcha|challenge|puzzle|verification)
            (?: below| to (?:access|continue|proceed)|\W{0,2}$)
        (?:type|enter) the (?:characters|letters|text|code) (?:you see|shown|in the (?:image|picture))
        press (?:&|and) hold(?: the button)?(?: to confirm|\W{0,2}$)
        (?:slide|drag) .{0,30}(?:to verify|the puzzle)
        (?:think|believe|suspect) (?:that )?you(?:'re| are| were| might be| may be) (?:an? (?:ro)?bot|using automation)
        (?:uses|using) a security service to protect
        you(?:'ve| have) been blocked|(?:click|tick|check)(?:ing)? (?:on )?the (?:check ?)?box below
        your (?:ip(?: address)?|request|access|traffic) (?:has been|was|is|looks|appears) (?:temporarily )?
            (?:blocked|flagged|banned|automated|suspicious)
        access to this (?:page|site|website) has been (?:denied|blocked|limited)
        (?:incapsula incident id|the requested url was rejected|ddos protection by|sucuri website firewall)
        (?:blocked|denied|rejected) by (?:our |the )?
            (?:network security|security (?:polic|rule|system)|web application firewall|waf\b)
        (?:sending|send) automated (?:queries|requests)
        this page maybe requiring captcha
        protect the server against .{0,30}scraping
    """,
    Kind.MISSING: rf"""
        (?:page|url|link|file|document|resource|content|article|post|item|product|job) (?:that |which )?
            you(?:'re|'ve| are| were| have| had)? (?:\w{{1,10}} )?
            (?:look(?:ing|ed) for|requested|asked for|trying to|tried to|searching for|seek|followed|entered)
            .{{0,60}}(?:(?:not|n't) .{{0,12}}(?:found|exist|available|here)|moved|deleted|expired|gone|missing|broken
            |no longer|unavailable|retired)
        (?:(?:this|that|requested|the specified) {PAGE}(?: [/"']\S{{0,200}})?
            |^(?:sorry\W{{1,3}})?(?:but )?(?:the )?(?:web ?)?page) (?:was |is |either |seems to |may |might )?{GONE}
        {CANNOT} (?:seem to )?(?:find|locate|serve) (?:what you(?:'re| are| were) looking for
            |(?:the|that|this|a) (?:requested )?{PAGE}(?: you| that| requested|\W{{0,3}}(?:$|but)))
        (?:nothing|no page) (?:was )?found at this
        (?:404\W{{1,4}})?(?:this is not|isn't) the (?:web )?page you(?:'re| are) looking for
        you(?:'ve| have| may have| might have)? (?:followed|clicked|found|reached|hit) an? (?:broken|outdated|dead|bad
            |old) (?:link|end)
        (?:looks|seems) (?:like|that) (?:you(?:'re| are| got|'ve gotten) lost|this page)
        you (?:seem|appear) to be lost
        (?:there is|there's) (?:currently )?no (?:text in this page|page (?:here|at this))
        does not have an article with this exact name
        (?:there isn't|there is no) an? .{{0,20}}site here
        target url returned error 4(?:04|10)
        ^(?:<\?xml[^>]{{0,60}}> ?)?<error> ?<code>nosuch(?:key|bucket)
        ^\{{.{{0,80}}"(?:error|message|detail|msg)": ?"[^"]{{0,40}}not[ _]?found
    """,
    Kind.SUBSCRIBE: rf"""
        (?:subscribe|upgrade|become an? .{{0,13}}(?:member|subscriber)).{{0,50}} to (?:continue|read|unlock)\W{{0,2}}$
        (?:continue|keep) reading (?:your|this|the) {_STORY} with
        this (?:\w{{1,12}} )?{_STORY} is (?:only |exclusively )?(?:available |reserved |exclusive |accessible )?
            (?:only |exclusively )?(?:for|to) (?:\w{{1,12}} ){{0,3}}(?:subscribers|members|patrons)
        {_STORY} (?:available|reserved) (?:only|exclusively) (?:for|to) (?:\w{{1,12}} )?(?:subscribers|members)
        (?:continue|keep reading) with an? (?:\S{{1,12}} ){{0,2}}(?:trial|subscription|membership)
        (?:ways|options) to (?:read|access) this {_STORY}|want (?:all of|to read the rest of|the rest of) th(?:is|e)
        (?:subscribers?|members?)[ -](?:only|exclusive) {_STORY}\W{{0,2}}$
        made this story available to .{{0,20}}members
        you(?:'ve| have) (?:reached|hit|used|read|run out of) .{{0,40}}
            (?:free (?:\w{{1,10}} )?(?:articles?|stories|reads|preview)|(?:article|story|reading) limit)
        you (?:need|must have) an? (?:\w{{1,12}} )?(?:subscription|membership) to (?:read|view|access|continue)
        (?:subscription|membership) (?:is required to (?:read|view|access|continue)|required\W{{0,2}}$)
        this is a preview of subscription content
        you do(?: not|n't) (?:currently )?have access to this (?:article|chapter)
        (?:rest|remainder) of (?:this|the) {_STORY} is (?:locked|for|available|behind|reserved)
        (?:buy|rent|purchase|unlock) (?:access to )?this (?:article|story|post)\b
        (?:retrieving|trouble retrieving) the article content
        thank you for your patience while we verify access
    """,
    Kind.REGISTER: rf"""
        (?:still free to read|this is not a paywall)
        {_STORY} is (?:only )?(?:available )?(?:for|to) (?:registered|logged[ -]in) (?:users|readers)
        {LOG_IN} to (?:view|see) (?:more content|.{{0,30}}full profile)
    """,
    Kind.LOGIN: rf"""
        {_JOIN}(?: or [\w ]{{4,24}}?| first| again| now| to your account| with [\w ]{{3,30}}?)? to (?:continue|proceed)
            (?: to [\w .]{{1,30}})?\W{{0,2}}$
        {_JOIN}(?: or [\w ]{{4,24}}?)? to (?:view|see|access|read|use|watch) (?:this|the requested|photos|more|what
            |posts)
        you(?:'ll| will)? (?:must|need to|have to) (?:first )?
            (?:be (?:logged|signed)[ -]?in|be a (?:registered|member)|{LOG_IN})(?: or [\w ]{{4,20}}?)?
            (?: first| before continuing|\W{{0,2}}$
            | (?:in order )?to (?:continue|do that|(?:view|see|access|read|perform) th(?:is|at)))
        ^please {LOG_IN}(?: first| again| below| to your account| (?:with|using) your [\w ]{{3,40}})?\W{{0,2}}$
        this {PAGE} (?:is (?:private|password[ -]protected|protected|restricted)
            |requires (?:authentication|you to|a login|login))
        (?:only|available to) (?:registered|logged[ -]in|signed[ -]in|authenticated) (?:users|members)
            (?: can (?:view|see|access) this| only)
        your session (?:has )?(?:expired|timed out)
        you(?:'re| are) (?:either )?not (?:logged|signed) in or
        scan (?:the |this )?(?:qr )?code .{{0,40}}to {LOG_IN}
        redirect(?:ing|ed) (?:you )?to .{{0,30}}(?:{LOG_IN}|identity provider|sso)
        target url returned error 401
    """,
    Kind.ERROR: rf"""
        something(?:'s| has)? (?:went|gone) (?:\w{{1,10}} )?wrong
            (?: on our| here| while| with (?:your|this)|, (?:but|please)|\W{{0,6}}$)
        an? (?:\w{{1,12}} )?error (?:has )?occurred(?: and| while| during|\W{{0,2}}$)
        your request {CANNOT} be (?:completed|processed)
        this (?:page|content) is(?:n't| not) available right now|^(?:failed|unable) to load (?:the |this )?
            (?:page|content|data)
        ^(?:sorry\W{{1,3}})?(?:an? |there (?:was|has been) an? )(?:\w{{1,12}} )?(?:error|problem) (?:has )?
            (?:occurred|processing|loading|while|on this)
        (?:a (?:client|server)-side exception has occurred|error establishing a database connection)
        server (?:encountered an? (?:\w{{1,10}} )?error|is temporarily unable|is (?:too |currently )?(?:busy|overloaded)
            |returned an invalid|received an invalid)
        (?:we(?:'re| are)|(?:site|website|service|page|system) is) (?:currently |temporarily )?
            (?:down|offline|unavailable|under(?:going)? (?:\w{{1,10}} )?maintenance|
            (?:performing|doing) (?:\w{{1,10}} ){{0,2}}maintenance|(?:experiencing|having) (?:\w{{1,10}} )?
            (?:technical|trouble|problems|issues|high))
        (?<!will be )(?<!was )(?:down|unavailable|offline|closed) for (?:\w{{1,10}} )?maintenance
        we(?:'ll| will) be (?:right back|back (?:soon|shortly|online))
        (?:to rate[ -]limit you|you(?:'re| are| have|'ve) (?:being|been) rate[ -]limited)
        you(?:'ve| have| are|'re) (?:sent|made|exceeded|sending|making) .{{0,25}}(?:too many requests|rate limit)
        too many requests (?:from|in a|have)
        (?:not |n't |un)(?:currently |yet )?
            (?:available|accessible|supported) (?:in|from) your (?:country|region|location|area)
        (?:unavailable|not available) (?:in most european|to (?:visitors|users|readers) (?:in|from))
        access cannot be granted|this (?:site|page|service) is temporarily unavailable
        (?:block|banned|restrict).{{0,30}}(?:from your (?:country|region)|country or region your)
        you(?: do not| don't| are not|'re not) (?:have permission|authori[sz]ed|allowed) to (?:access|view)
        this (?:site|page) (?:can't be (?:reached|displayed)|isn't working)
        (?:the request|requested url) could not be (?:satisfied|retrieved)
        (?:upstream connect error|no healthy upstream|your connection is not private
            |critical error on (?:this|your) website)
        target url returned error [45]\d\d
        ^(?:<\?xml[^>]{{0,60}}> ?)?<error
        ^\{{.{{0,80}}"(?:errors?|errmsg|error_?(?:code|msg|message))": ?(?:"[^"]|\{{|\[ ?[{{"]|true|[1-9])
        ^\{{.{{0,80}}"(?:(?:code|status|statuscode)": ?"?[45]\d\d\b|(?:message|detail)": ?"(?:{STATUS}|missing auth))
        ^\{{.{{0,200}}"(?:(?:ok|success)": ?false|(?:status|type|result)": ?"(?:error|fail))
        ^(?:fatal error|parse error|warning): .{{0,200}} on line \d
    """,
    Kind.PLACEHOLDER: r"""
        (?:this|the) domain(?: name)?(?: \S{3,60})? (?:is|may be|might be|has) (?:for sale|parked|expired
            |been registered|available for)
        ^[\w.-]{1,60}\.[a-z]{2,12} (?:is|may be) (?:for sale|parked)
        (?:buy|get|inquire about) this domain
        (?:page|domain) is parked
        if you (?:see|can read) this page.{0,60}(?:server|installed|working)
        this is the default (?:welcome |index |web )?page
        this page is used to test the proper operation
        (?:site|website|page) is (?:currently |still )?(?:under construction|coming soon)
        (?:you must be|are you|confirm (?:that )?you are) (?:at least |over |of )?
            (?:(?:18|19|21)\b.{0,30}(?:to enter|\?)|legal (?:drinking )?age)
        you(?:'re| are) (?:now |about to )?leav(?:e|ing) |^(?:choose|select) your (?:country|region|location)\b.{0,14}$
    """,
    Kind.APP: r"""
        (?:open|download|get|install) (?:the|our) .{0,20}app to (?:continue|read|view|see)
        (?:continue|only available|works best) in (?:the|our) .{0,12}app\W{0,2}$
    """,
    Kind.CONSENT: r"""
        before you continue to
        (?:accept|agree to|consent to) .{0,30}cookies to (?:continue|access|view|proceed)
        we and our (?:\d{1,4} )?partners .{0,60}(?:store|cookies|process)
        store and/or access information on a device
    """,
    Kind.SHELL: r"""
        (?:please|you (?:need to|must|will need to)) (?:enable|turn on|activate|allow) (?:javascript|js\b|cookies)
        javascript (?:is|must be|needs to be|seems to be|appears to be) (?:currently )?
            (?:required|disabled|not (?:available|enabled)|enabled|turned off)
        (?:this|our) (?:web ?)?(?:site|page|app|application) (?:requires|needs|works best with) javascript
        (?:n't|not) work (?:properly |correctly )?without javascript
        (?:browser (?:does not|doesn't) support (?:the )?(?:javascript|frames)|switch to a supported browser)
        (?:your|this) browser is (?:no longer|not|un) ?supported
        (?:update|upgrade) your browser to|your browser is out ?(?:of date|dated)|^\{\{.{1,60}\}\}$
        you (?:are being|will be|should be) (?:automatically )?redirected
        if (?:you are|you're|this page|the page|your browser) (?:is not|not|does not
            |doesn't) (?:automatically )?redirect
        please wait (?:a moment )?while
        (?:please )?(?:disable|turn off) your ad ?block
        this page maybe not yet fully loaded
    """,
}
