"""What the ranking knows of English and Chinese words. Chinese is in simplified characters, as `fold` leaves it."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = _words("""
a about after again all also am an and any are aren as at be because been before being between both but by can cannot
could d did didn do does doesn doing don during each either for from had has have having he her here him his how i if
in into is isn it its just ll m many may me might more most much must my no nor not of on once only onto or other our
over please re s shall she should so some such t tell than that the their them then there these they this those through
to too under until upon ve versus very via vs was wasn we were what when where whether which while who whom whose why
will with within would you your
""")
CHINESE_STOP_WORD = re.compile(
    "为什么|[是叫]?什么|怎么[样办]?|怎样|如何|是否|能否|可否|是不是|有没有|能不能|可以|[有是]?哪一?[些个里种位年]?|是?谁"
    "|[是有]?多少|请问|关于|对于|以及|或者|还是|[这那][个些]|一[个些下]|[我你他它]们|(?<!目)的|[吗呢]"
)
WEAK_CHARACTERS = frozenset("是在了和与及或有能会要把被对从为于之也都就这那我你他它吧啊")
"""Stop words when alone, yet parts of real words too (在线, 性能), so a run is never split at them."""

GENERAL_WORDS = _words("""
clause provision section policy statement page document documentation docs official website site overview detail
information info data user customer company service product feature option support offer provide available allow
use get make take give go come know need want find say mean meaning definition explain example guide way kind type
name call thing people happen occur work yes
条款 政策 规定 说明 介绍 文档 官方 官网 信息 数据 用户 公司 服务 产品 功能 支持 提供 使用 方法 方式 时候 名字 情况 进行
""")
"""They say what sort of thing is asked for, and a passage that answers often lacks them."""

QUESTION = re.compile(
    r"\?|^\W*(?:is|are|was|were|do|does|did|can|will)\b|\b(?:who|whom|whose|what|when|where|which|why|how)\b"
    r"|什么|怎|如何|哪|谁|多[少久]|几|吗|是否|何"
)
ASKS_FOR_A_FIGURE = re.compile(
    r"\b(?:when|how (?:many|much|long|old|often|large|big)|year|date|number|percent\w*|price|pricing|cost|period|age"
    r"|limit|size|m(?:in|ax)imum)\b|多[少久长大]|几|何时|时候|时间|哪一?年|价格|期限|年龄"
)

UNSTEMMED = _words("""
government governments governmental organ organs universe university universities general generally generous
securities
""")
"""The stemmer would join these to words of another meaning: government to governing."""

_FORMS = """
retain retention retentions; delete deletion; keep kept; sell sold; pay paid payment payments; buy bought
child children; person persons; woman women; man men; liable liability liabilities; store storage; renew renewal
disclose disclosure disclosures; erase erasure; fail failure failures; comply compliance compliant; cancel cancellation
indemnify indemnity indemnification; waive waiver; own ownership; resolve resolution; suspend suspension
subscribe subscription subscriptions; describe description; certify certification certifications; notify notification
notify notifications; modify modification modifications; recover recovery; deliver delivery; choose chose chosen choice
choose choices; write wrote written writer; sing sang sung singer; win won winner; build built; begin began begun
die died death dying; born birth; make made; take took taken; give gave given; send sent; hold held; lose lost loss
lead led; come came; go went gone; become became; speak spoke spoken; grow grew grown growth; teach taught; run ran
fight fought; know knew known; index indices; analyze analysis; status statuses; license licence licences; api apis
"""
STEMMED_AS = {form: forms[0] for group in re.split("[;\n]", _FORMS) if (forms := group.split()) for form in forms[1:]}
"""Forms of one word that the stemmer does not join."""

_SAME = """
price, cost, fee; delete, erase; maximum, max; minimum, min; sso, single sign on; 2fa, mfa, two factor, multi factor
sla, service level; dpa, data processing agreement, data processing addendum; subprocessor, sub processor
email, e mail; login, log in, sign in; signup, sign up; backup, back up; third party, 3rd party; movie, film
gdpr, general data protection regulation; ccpa, california consumer privacy act; ai, artificial intelligence
info, information; child, kid, minors; buy, purchase; begin, start; uptime, up time; opt out, unsubscribe
价格, 定价, 价钱, 售价, 费用, 收费, 资费; 保留, 保存, 留存; 删除, 清除, 移除; 退款, 退费, 退还; 注销, 销户
软件, 软体; 硬件, 硬体; 网络, 网路; 信息, 资讯, 讯息; 数据, 资料; 服务器, 伺服器; 内存, 记忆体; 默认, 预设, 缺省
文件, 档案; 程序, 程式; 用户, 使用者; 账号, 帐号, 账户, 帐户; 导出, 汇出; 导入, 汇入; 登录, 登入; 支持, 支援
设置, 设定, 配置; 存储, 储存; 硬盘, 硬碟; 视频, 影片; 打印, 列印; 密码, 口令; 共享, 分享
"""
_SAID_AS = """
age: years old, year olds, or older, under 13, under 16, under 18, 周岁
minimum: at least, or older, older than, younger than, under the age, below the age, over the age, age of majority
minimum: years of age, years old, no less than, under age, under 13, under 16, under 18, age limit, age requirement
maximum: at most, up to, no more than, not exceed, limit
limit: at most, up to, no more than, maximum, exceed
cap: not exceed, limited to, maximum, exceed
period: as long as, how long, no longer than, days, months, years, duration
duration: as long as, how long, days, months, years, period
price: per month, per year, per user, a month, usd, eur
cost: per month, per year, per user, a month, usd, eur
international: other countries, cross border, overseas, abroad
international: outside the european, outside the eea, outside of the eea
headquarters: based in, head office, registered office
年龄: 周岁, 岁以, 未成年, 年满
最低: 至少, 年满, 未满, 以上, 不低于, 不少于
最大: 最多, 上限, 不超过, 最高
上限: 最多, 最大, 不超过, 最高
期限: 期间, 多久, 时间, 天后, 天内, 个月, 日内
"""
_NEAR = """
retain: keep, store, delete; keep: retain, store; store: keep, retain; delete: remove, destroy; remove: delete
share: disclose, transfer; disclose: share; sell: sale, rent; sale: sell; collect: gather, obtain, receive
secure: protect, safeguard, encrypt; protect: secure, safeguard; change: update, modify, revise, amend
update: change, revise; notify: notice, inform; notice: notify, let you know; cancel: terminate
terminate: cancel, suspend
choose: opt, consent; control: opt, choose; refund: money back, reimburse; price: charge, pay; cost: charge, pay
jurisdiction: courts, venue; acquisition: merger, acquire; merger: acquisition; identity: identify; location: located
govern: construed; dispute: arbitration; export: download; breach: incident; audience: children
found: establish, create; invent: develop, create; large: big; die: killed; married: wife, husband; play: portray, star
保留: 存储, 储存; 保存: 存储, 储存; 成立: 创立, 创办, 建立; 创立: 成立, 创办; 去世: 逝世, 病逝; 哪里: 位于
"""
_STATED_AS = """
arbitration: binding arbitration, individual arbitration, agree to arbitrate, by arbitration, through arbitration
governing: governed by, governed in, construed in; jurisdiction: exclusive jurisdiction, courts of, courts located
retain: as long as, no longer than, days, months, years; age: years of age, years old, the age of, or older
liability: not exceed, aggregate, total liability, greater of; refund: non refundable, nonrefundable, no refunds, days
renewal: automatically renew, renew automatically; sell: not sell, never sell; waiver: waive the, waive any, you waive
indemnify: hold harmless, defend; warranty: as is, disclaim; terminate: may terminate, may suspend, may cancel
own: you retain, you own, remain the property; encrypt: at rest, in transit, aes, tls; breach: undue delay, hours
price: per month, per year, per user; transfer: contractual clauses, adequacy; uptime: 99; children: not knowingly
"""


def _lists(text: str) -> list[list[str]]:
    return [re.split("[,:] ", group.strip()) for group in re.split("[;\n]", text) if group.strip()]


SYNONYMS = [(word, other) for group in _lists(_SAME) for word in group for other in group if other != word] + [
    (word, other) for word, *others in _lists(_SAID_AS) for other in others
]
"""A word of a query, and words with which a page says the same."""

RELATED = [(word, other) for word, *others in _lists(_NEAR) for other in others]
"""A word of a query, and words that may mean it."""

STATEMENTS = [(word, other) for word, *others in _lists(_STATED_AS) for other in others]
"""A topic, and words of the sentence that states its rule, where many other sentences only mention it."""
