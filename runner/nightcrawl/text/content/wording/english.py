"""How walls, shells and error pages are worded in English, besides their notices."""

from nightcrawl.text.content.wording import Kind, Wording
from nightcrawl.text.content.wording.english_notices import CANNOT, GONE, LOG_IN, NOTICES, PAGE, READ_ON, STATUS

_CODE = "(?:(?:http )?(?:error |status )?(?:code )?)"

_LABELS = {
    Kind.CHALLENGE: r"""
        just a moment|one more step|attention required|pardon (?:our|the) interruption|one moment, please
        are you (?:an? )?(?:human|robot|bot|person)(?: or a robot)?|i(?:'m| am) (?:not a robot|human)|robot or human
        (?:performing )?(?:security|human|bot|robot|browser|captcha) (?:check(?:point)?|verification|challenge)
        verification required|client challenge|ddos-guard|bot detected|request (?:rejected|unsuccessful)
    """,
    Kind.MISSING: rf"""
        {_CODE}(?:404|410)(?: error)?(?: page)?|{_CODE}(?:404|410)\W{{1,4}}(?:error\W{{1,3}})?(?:gone|page missing)
        (?:{_CODE}404\W{{1,4}})?(?:error\W{{1,3}})?(?:[a-z]{{2,14}} )?not[ _]found(?:\W{{1,3}}{_CODE}404(?: error)?)?
        {PAGE} (?:unavailable|not available|removed|deleted|expired|moved|suspended|{GONE})
        parameter error|invalid (?:link|parameters?)|nothing (?:found|(?:to see )?here)|no such {PAGE}|
            (?:path|route|\S{{1,30}}[/.-]\S{{1,30}}) not found|cannot get /\S{{0,99}}|moved permanently|\[
            (?:deleted|removed)
    """,
    Kind.SUBSCRIBE: r"""
        subscription required|subscribers? only|members only|paid subscribers only
    """,
    Kind.LOGIN: rf"""
        (?:{LOG_IN}|authentication|authorization) (?:is )?required|you need (?:access|permission)
        \w{{1,12}} visitor system
    """,
    Kind.ERROR: rf"""
        (?:{_CODE}[45]\d\d\W{{0,4}}|unexpected )?{STATUS}(?:\W{{1,4}}(?:{_CODE}[45]\d\d|dns failure|zero size object))?
        (?:http )?error(?: code)?:? (?:[45]\d\d|10\d\d)(?: [a-z ]{{4,30}})?
        (?:40[0135]|429|451|50[0-4]|52\d)(?: error)?|error(?: page)?
        (?:site |scheduled |under )(?:under )?maintenance|maintenance mode|temporarily unavailable|be right back
        rate limit(?:ed| exceeded| reached)|web server is down|origin is unreachable|ssl handshake failed
        err_[a-z_]{{5,40}}
        access restricted|restricted access|unauthori[sz]ed access|request blocked|server error in .{{1,30}} application
        whitelabel error page|that's an error|invalid url
    """,
    Kind.PLACEHOLDER: r"""
        welcome to (?:nginx|openresty|tengine|centos|caddy)|it works|iis windows server|apache2? .{0,20}
            (?:default|test) page
        default (?:web ?site )?page|coming soon|under construction|domain (?:for sale|expired|parking)|parked domain
    """,
    Kind.CONSENT: r"""
        (?:accept|reject|allow|decline|refuse) (?:all|additional|optional)(?: cookies)?|accept cookies
        we value your privacy|(?:agree|accept) (?:and|&) continue
    """,
    Kind.SHELL: r"""
        (?:page |content )?(?:is )?loading(?: \w{1,12})?|redirecting(?: to \S{1,99})?|please wait|initiali[sz]ing
        javascript (?:required|disabled)|enable javascript|unsupported browser|sorry to interrupt|css error
    """,
}

_HINTS = {
    Kind.CHALLENGE: r"""
        (?:ray|incident|support|reference|request|trace|event) ?id\b|reference #[\d.]
        performance (?:&|and) security by|protected by anubis|why (?:did this happen|have i been blocked)
    """,
    Kind.SUBSCRIBE: r"""
        already (?:an? (?:\w{1,12} )?(?:subscriber|member)|subscribed|have a subscription)
        (?:unlimited|full|complete|instant|exclusive|unrestricted|premium|essential) (?:digital |online )?access
        (?:^|\W)(?:continue|keep) reading\W{0,2}$
        subscribe (?:now|today|for)|when you subscribe|(?:view|see) (?:all )?(?:subscription )?(?:options|offers)
        (?:free|your) trial\W{0,2}$|take out a subscription
        (?:choose|select|see|view) (?:a |your |our )?plans?\b|not (?:yet )?a subscriber|print subscriber
        (?:buy|purchase) pdf|^access options
        cancel any ?time|(?:through|via) your institution|(?:subscriber|member)[ -](?:only|exclusive)
    """,
    Kind.LOGIN: rf"""
        forgot(?:ten)? (?:your |my )?(?:password|username|email|account)|
            (?:trouble|can't) (?:logging|signing|log|sign) in
        (?:remember me|keep me (?:logged|signed) in|stay (?:logged|signed) in)\W{{0,2}}$
        ^(?:enter |create |choose )?(?:your |a )?pass(?:word|code)(?: \(.{{1,30}})?\W{{0,3}}$
        ^already .{{1,24}}\?(?: {LOG_IN})?$|^(?:agree (?:&|and) join|join now)$
        ^(?:user ?name|(?:user ?name|e-?mail|phone)
            (?: address| number)?,? (?:or|phone,? or|username,? or) [\w ]{{4,16}})\W{{0,3}}$
        ^(?:or )?(?:{LOG_IN}|continue|sign up) (?:with|using|via) [\w ]{{1,30}}$
        (?:don't|do not|already) have an account|^to continue to \w|^create (?:an |new )?account$|^single sign-on
        ^welcome back\W{{0,2}}$|^new (?:to \w{{1,20}}|here|user)\?|^(?:work )?e-?mail address\W{{0,2}}$
        ^{LOG_IN} ?to (?!see|view|access)[\w .']{{1,30}}$
    """,
}

_SYMPTOMS = {
    Kind.CHALLENGE: r"""
        (?:re|h)?captcha|(?:ro)?bots?\b|ddos|automated|suspicious|firewall|waf\b|block(?:ed|ing)|banned|verif(?:y|ic)
        humans?\b|real person|scrap(?:er|ing)|crawler|unusual|security check|proof.of.work|malicious|vpn\b
        (?:quick|browser|connection) check|checking|puzzle\b|really you|spam|select all (?:squares|images)
        code (?:you see|shown|above)
    """,
    Kind.MISSING: rf"""
        404|{CANNOT} (?:\w{{1,8}} ){{0,2}}(?:find|found|locate)|not[ _]found|(?:not|n't) (?:\w{{1,6}} to )?exist
        missing|nowhere|no longer|any ?more\b|removal|(?:re)?moved|deleted|expired|taken down|discontinued|gone\b
        vanished|disappeared|wrong (?:turn|place|address|link)|dead (?:end|link)|lost\b|broken link|mistyped
        no (?:results|matches|such|sign of|trace of|records?|posts?|pages?)\b|nothing (?:here|there|match|was|to|exists)
        misplaced|archived|never existed|has ended|(?:not|n't) (?:here|there\b|a valid|match any)
        invalid (?:link|url|page|id)
    """,
    Kind.LOGIN: rf"""
        (?:must|need to|please|have to|requires? you to|required to) (?:be )?(?:{LOG_IN}|logged|signed|regist)
        only (?:available|visible|accessible) to|(?:is|are) (?:\w{{1,9}} )?private|(?:restricted|limited) to
        invit(?:e|ation)|(?:account|login|password) is required|enter .{{0,25}}(?:password|pin\b)
        {LOG_IN} to (?:see|view|access)|(?:request|need) access|authori[sz]ed (?:users|personnel)
        only (?:\w{{1,10}} )?(?:members|users) can|(?:guests|visitors) can ?not
    """,
    Kind.PLACEHOLDER: r"""
        (?:coming|launching|opening|live) soon|under construction|future home|stay tuned|parked|domain parking
        lorem ipsum
        hosting (?:provider|account)|(?:default|placeholder|test) page|not (?:yet )?(?:been )?(?:configured|published)
    """,
    Kind.SHELL: r"""
        javascript|out of date|outdated|too old|unsupported|not supported|redirect|modern browser
        cookies (?:are|must|to be)|loading|fetching|in \d{1,2} seconds
    """,
    Kind.ERROR: rf"""
        (?:type|value|syntax|reference|runtime|operational)?(?:error|exception)s?\b(?!")|wrong|unavailable
        (?:not|n't) (?:\w{{1,9}} )?(?:available|working|respond)
        maintenance|outage|hiccup|glitch|snag|broke|fail(?:ed|ure)|timed? ?out|denied|forbidden|refused|rejected
        too (?:many|fast|busy|quickly|large)|capacity|overload|exceeded|limit (?:is |has been )?reached|slow down
        offline|upgrading|can handle
        (?:is|are|'re) (?:\w{{1,11}} )?down\b|suspended|disabled|restricted|technical (?:diff|issue|problem)|temporarily
        (?:a|some|having|experiencing) (?:problem|trouble|issue)
        unexpected|(?:high|heavy) (?:traffic|demand|volume|load)
        (?:be|open) (?:back|again)|no server|paused|inactivity|unreachable|{CANNOT} (?:be )?
            (?:load|process|complet|display|connect|reach|open|access|serv|offer|handle|retriev|show|provide)
    """,
}

_GATES = {
    Kind.SUBSCRIBE: r"""
        subscri(?:be|ption)|member|premium|paywall|paid\b|paying|purchase|unlock|upgrade|patron|trial|allowance
        enroll?\b|remaining|limit\b|pro (?:plan|course)|(?:get|gain) access|for (?:just|only|free|[$£€])
    """,
    Kind.REGISTER: rf"""
        {LOG_IN}|logged[ -]in|sign[ -]?up|regist(?:er|ration)|(?:an|free) account|join|your email|you(?:'ve| have) read
    """,
}

ENGLISH = Wording(
    notices=NOTICES,
    labels=_LABELS,
    hints=_HINTS,
    symptoms=_SYMPTOMS,
    pointers=rf"""
        ^(?:only|guests)\b|^there(?:'s| is| are| was)\b|^please\b
        ^this \w{{1,12}} (?:is|has|was|can ?not|can't|could|does)
        (?:this|that|requested) (?:\w{{1,8}} )?(?:{PAGE}|service|store|shop|app|domain|deployment|server|forum|board
            |address|event|search|one)\b
        (?:the|our) (?:(?:web ?)?(?:page|site)|link|url|servers?|store|systems?)\b|requested\b
        your (?:browser|request|ip\b|connection|network|session|visit|access|device|search|traffic|activity|hosting)
        you(?:'re| are| were|'ve| have| seem| look| tried| followed)\b|we(?:'re| are| can't| could| need| looked)
    """,
    gates=_GATES,
    read_on=rf"(?:to |^){READ_ON}",
    withheld=r"""
        (?:this|full|entire|whole|complete|premium|exclusive|(?:your|of|last|\d) (?:free|guest|complimentary))\s
            (?:\w{1,10} )?
            (?:articles?|stor(?:y|ies)|post|content|report|text|version|chapter|episode|lesson|document|issue|profile
            |piece|analysis|interview|answer)\b
        the rest\b|(?:continue|keep|carry on|finish) reading|read on\b|(?:read|see|view) more|for full access
        in (?:full|its entirety)
    """,
    login_names=rf"""
        (?:\w{{1,20}} ){{0,2}}{LOG_IN}(?: ?to [\w .']{{1,30}}| or (?:sign up|register)| page| service| portal)?
        sign up|single sign-on|.{{0,20}}authentication service
    """,
    appeals=rf"""
        your?\b|please|(?:this|that|requested) (?:\w{{1,10}} )?{PAGE}|the rest\b|now\b|currently|temporarily
        ^(?:{LOG_IN}|sign up|subscribe|register|join|become|upgrade|unlock|create|enable|click|verify|continue)\b
    """,
    shop_talk=r"""
        (?:web ?)?(?:page|site)s?\b|browser|request|server|access|error|block|traffic|captcha|(?:ro)?bots?\b|security
        javascript|cookie|network|connect|account|(?:log|sign)(?:ging|ing)?[ -]?(?:in|up)|subscri|support|contact|verif
        links?\b|url\b|try\b|please|regist|search|domain|admin|click|application|exception|your?\b
        we\b|us\b|let's|here\b|(?:this|that) \w|moment|hold on|again\b|enter\b|continue|sorry
    """,
    bot_talk=r"""
        (?:ro)?bots?\b|human|captcha|challenge|verif|automat|scrap|crawl|browser|javascript|traffic|block|proof.of.work
        vpn|ip address|network|plugin|extension|puzzle|security|malicious|requests|this check
    """,
    bot_words="""
        a bot|robot|human|captcha|a moment|your browser|unusual|been blocked|security check|verification|interruption
        are verifying|real person|your connection|suspicious|automated|attention required|one more step
    """,
    announcements=r"your?\b|please|(?:this|our) (?:web)?site|notice",
    excuses=r"""
        ^\W{0,2}(?:sorry|oo+ps|whoo+ps|whoa|uh[ -]oh|oh (?:no|dear)|yikes|aw,? snap|hm+\b|unfortunately)|apolog(?:i|y)
        we(?:'re| are) (?:\w{1,8} )?sorry|(?:is|that's) (?:embarrassing|awkward)|our (?:bad|fault)|(?:hang|hold) tight
        try (?:again|searching|a (?:new |different )?search|refreshing|reloading|using the search|one of the|another)
        please (?:re)?try|(?:check|come) back|for your (?:patience|understanding)|(?:bear|sticking) with us
        (?:refresh|reload) (?:the |this |your )?(?:page|browser)|inconvenience|that's all we know|use the search
        (?:go|head|return|back|take me) (?:back )?(?:to (?:the |our )?)?(?:(?:home|main|previous|front) ?page
            |(?:home|safety)\W{0,2}$)
        ^(?:retry|go back)\W{0,2}$|update your bookmarks|before trying again|(?:visit|try|from) (?:our|the) home ?page
        (?:check|mistyped|misspelled|typed) (?:the|a|your) (?:url|(?:web )?address|spelling|link)
        contact (?:the|your) (?:\w{1,10} ){0,3}(?:admin|owner|webmaster|provider)|ha(?:s|ve) been notified
        if (?:the|this) (?:problem|issue|error) (?:persists|continues)|if you (?:believe|think) (?:this|it)
        if you(?:'re| are) (?:the|a) (?:\w{1,8} ){0,2}(?:owner|admin|webmaster|visitor)|wait a (?:few|minute|moment)
        supposed to happen|(?:engineers|team) (?:are|is) (?:on it|working|looking)|helpful links
        we(?:'re| are) (?:working (?:on it|to|hard)|looking into)|this (?:may|will|might) (?:only )?take a few
    """,
    asides=r"""
        ©|copyright (?:\(c\) )?\d|all rights reserved|trademarks? of|may not be reproduced
        registered (?:office|in england|charity)|official (?:government |\S{1,9} )?websites?|\.gov website
        ^(?:this [\w ]{4,30} was )?last (?:updated|modified|revised)|^effective (?:date|as of)|^(?:proudly )?powered by
        ^skip to |protected by recaptcha|^(?:built|made|designed) (?:with|by)|^(?:do not sell|opens in a new)
        by (?:continuing|proceeding|clicking|signing|logging|creating|using (?:this|our))|your ip(?: address)?(?::| is)
        (?:subscribe|sign up|join) (?:to |for )?(?:our|the|my) .{0,20}(?:newsletter|updates|list)|(?:to|in) your inbox
        ^stay (?:up to date|informed|in the loop)|unsubscribe at any|process is automatic|^want to work (?:at|for|with)
        (?:download|get) (?:the|our) (?:\w{1,12} )?app\b|(?:see|read|view) our (?:privacy|terms)|^follow us
        ^(?:new: |learn more|join (?:over )?[\d,]{3}|be the first to|ready to get|free (?:shipping|delivery) on)
        ^was this .{0,12}helpful|tax deductible
    """,
    gate_words="""
        subscri|members|a member|patron|paywall|free trial|your institution|log in|sign in|unlimited|reading limit
        continue reading|keep reading|finish reading|read on|read the|to read th|this article|this story|this post
        article content|free article|full article|full story|paying|paid account
    """,
    discussion=r"""
        (?:means|indicates|occurs when|happens when|appears when|is caused by|is returned|is shown|stands for)\b
        (?:returns|shows|displays|says|said|reads|throws|raises|responds with|(?:answers|sends) (?:with|\d{3})|saying
            |showing|asks (?:users|visitors|readers))\b
        (?:lists|describes|explains|covers)\b|(?:was|were|will be) (?:down|unavailable|offline)|the cause\b
        ^(?:meaning|cause|solution|resolution):|(?:visitors|users|clients) (?:are|get|see|receive)\b
        how to (?!find|get help)|^to fix|^fix(?:ed|es)?\b|status code(?!:)|for example|^example|thanks to|^raised
        (?:if|when|whenever|once) (?:you (?:see|get|receive|encounter|exceed) (?:an?|the)|an?|users?|visitors?
            |your account)\b
        ^the (?:client|user)\b|gives? me\b
        (?<![/.])(?<!am )(?<!can )(?<!have )(?:i|my)(?:'ve|'m)? (?!agree|accept|forgot|account|password
            |couldn't find|can't find th|personal|am (?:not a|human|over))
        we (?:get|got|keep getting|saw|added)\b|you (?:will see|may not (?:use|copy)|must not|agree)
        (?:on|from|until) (?:\w{3,6}day|\d\d? (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))
    """,
    guides=r"""
        ^(?:how|why|what|when|can|is|does)\b|troubleshoot|explained|guide\b|faq\b|definition|release notes|incident
        ^\d{1,2}\.\d|^(?:chapter|part|appendix) |reference|error codes|\w errors$|knowledge base
        api\b|(?:after|when|while) \w{1,12}ing\b|solved
    """,
    widgets=r"""
        comments?\b|disqus|repl(?:y|ies)|to (?:vote|rate|post|like|save|review)|this form|attachments?|
            (?:video|audio) (?:tag|player)
    """,
    menu=rf"""
        home(?:page)?|about(?: us)?|contact(?: us)?|(?:main |open |close )?menu|search|blog|news|careers|jobs|help
            (?: center)?
        support|products?|services|solutions|pricing|features|resources|company|docs|documentation|community|faq|shop
        privacy(?: policy| notice)?|terms(?: of (?:use|service)| (?:and|&) conditions)?|legal|sitemap|cookies?
            (?: \w{{1,12}})?
        {LOG_IN}|sign[ -]?(?:up|out)|log ?out|register|subscribe|(?:my )?account(?: settings)?|settings|explore|share
        cart|print|advertisement|table of contents|previous|next
        facebook|twitter|instagram|linkedin|youtube|english|back to top|toggle \w{{1,12}}|skip to .{{1,20}}|get started
    """,
    sidebars=r"""
        (?:most |our )?(?:popular|trending|related|recent|latest|recommended|featured|top|similar|more)
            \s(?:posts|articles|stories|news|products|content|pages|now|reads|for you|from .{1,30})
        (?:most )?popular|trending|related|recommended
        most (?:read|viewed)|you (?:may|might) (?:also )?(?:like|be interested in)|(?:what to )?read next
        in the meantime|in other news|editor's picks
    """,
)
