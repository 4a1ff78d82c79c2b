"""Changes that must never be hidden. Each is tried in the middle of a page, at its end, and backwards."""

import pytest

from nightcrawl.sandbox import prose
from nightcrawl.text.changes import is_substantive

FOOTER = "Home\nAbout us\nBlog\nCareers\nPrivacy policy"
TABLE = "| Plan | Price |\n|---|---|\n"

FIGURES = [
    "The plan costs «$1.50→$150» a month.",
    "The plan costs «$→€»20 a month.",
    "The plan costs $1«,→.»500 a year.",
    "The fee is «.→»5 percent.",
    "Margin: «→-»5%",
    "Uptime: 99.9«→9»%",
    "A fee of 5«%→» applies.",
    "Latency is «<→>» 100 ms.",
    "«>→<» 5 GB is billed.",
    "Transfer runs at 100 «MB→Mb»/s.",
    "For teams of 10«→+» people.",
    "For 10«-→, »20 people.",
    "$20 «/ user→/ team»",
    "«$20→~~$20~~» a month",
    "**$«20→35»** a month",
    "[Buy for $«20→35»](/buy)",
    "[Solo $9](#solo)\n[Team $«20→35»](#team)",
    "[Team](billed at $«20→35»)",
    "[团队版](每月«20→35»元)",
    "Latest update: 3.11.«10→12»",
    "Version «2.1→2.2»",
    "- «10,000→5,000» views",
    "«250→500» comments",
    "Call +1 555 010«0→1».",
    "SHA-256: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a0«8→9»",
    "Logs are kept for a number of days, which is\n«30→90». After that they go.",
    "1. Notice\n«2→7». Fees\n3. Law",
    "«1→2». März\n«3→4». April\n«5→6». Mai",
    "«10→20» seats\n«30→40» seats\n«50→60» seats",
    "Black Friday: «30→20»% off. Register now",
    "每月«99→199»元。",
    "日志保留«三→六»十天。",
    "价格：￥«２０→３５»",
    "| 提前通知 | «30→7»天前 |",
]
WORDS = [
    "We do «not →»sell your data.",
    "We «can→can't» read your files.",
    "Backups are «→un»available.",
    "You «may→must» give notice.",
    "No«,→» refunds are given.",
    "Data is stored with «us→US» partners.",
    "Export «and→or» delete your data.",
    "«Buyer pays Seller→Seller pays Buyer».",
    "Acme «Inc→LLC» is the controller.",
    "© 2026 Acme «Inc→Holdings»",
    "«→© 2026 Acme. You may not copy this.»",
    "Opt out at «www.→»acme.example/«privacy→sales».",
    "Write to «privacy→legal»@acme.example.",
    "Send requests to https://api.acme.example/«v1→v2»/items",
    "Call https://api.acme.example/items?limit=«100→10»",
    "See the [«Standard→Premium» terms](/terms).",
    "- [«x→ »] Single sign-on",
    "Run `tool «--→-»force`.",
    "```\nif a «=→!»= b:\n```",
    "```\ntimeout = a«.→,»b\n```",
    "我们«→不»会出售您的数据。",
    "不«，→»可以退款。",
    "数据存储在中国«境内→境外»。",
    "您«可以→应当»提前通知。",
]
DATES = [
    "Support ends on 1 March «2027→2026».",
    "Deadline: «1→15» March 2027",
    "## Deadline\n\nMarch «1→15», 2027",
    "Effective date: January «6→22», 2027",
    "The new prices take effect on 2027-0«3→4»-01.",
    "These terms will be updated on March «1→15», 2027.",
    "Update: March «1→15» is the new deadline.",
    "Changed on «1→15» March 2027, plans will cost more.",
    "Keys last updated before «1→15» March 2026 stop working.",
    "Last updated: 1 March 2026. Offer valid until «1→15» May 2026.",
    "Maintenance starts at 2027-03-0«1→8»T02:00:00Z.",
    "Accounts opened more than «30→90» days ago are closed.",
    "| Certificate expires | «1→15» March 2027 |",
    "Early booking ends «1→15» March. Register now",
    "服务将于2027年«3→6»月1日停止。",
    "生效日期：2027年«3→6»月1日",
    "报名截止时间：2027-0«3→6»-01",
    "更新时间：0«2→4»:00",
]
LISTS = [
    "We ship to France, «Germany, →»Italy and Spain.",
    "- France\n«- Germany\n→»- Italy",
    "- [France](/fr)\n«- [Germany](/de)\n→»- [Italy](/it)",
    "## Subprocessors\n\n- [Aster](https://aster.example)«→\n- [Tern](https://tern.example)»",
    f"France\n«Germany\n→»{FOOTER}",
    "France | «Germany | →»Italy",
    "## Team\n\n- Docs\n- API\n«- Support\n→»- Security",
    "## Team\n\n- Help center\n- Community\n«- API\n→»- Integrations\n- Support\n- FAQ",
    "## Team\n\nHelp center\nCommunity\n«API\n→»Integrations\nSupport\nFAQ",
    "## Team\n\n- [Help center](/h)\n«- [API](/a)\n→»- [Support](/s)\n- [FAQ](/f)",
    "## Builder\n\n- Blog\n«- Shop\n→»- Cart\n- Sitemap",
    "## Team\n\nBlog\n«Shop\n→»Cart\nSitemap",
    "## Studio\n\n$20 a month\n\n- [Blog](/b)\n«- [API](/a)\n→»- [Cart](/c)",
    "### Atelier\n\n€9\n\nFor one site.\n\n- Export\n«- [Blog](/b)\n→»- Backups",
    "**Pro**\n\nBlog | «API | →»Cart | Sitemap",
    "Every workspace includes:\n\nSearch\n\n«Download as PDF\n\n→»Export",
    "## Plus\n\n- Export\n- Share\n«- [Comments](/c)\n→»- Backups",
    "## 团队版\n\n博客\n«社区\n→»解决方案",
    "## Recent posts\n\n«→- [We are closing](/c)\n»- [Hello](/h)",
    "## Team\n\n- Search\n«- Download as PDF\n→»- Export",
    "Solo\nSign up\nTeam\n«SSO\n→»Support\nGet started\nEnterprise\nContact us",
    "We collect\n\n- Contact\n- Company\n«→- Location\n»- Jobs",
    "## Free\n\n- Export\n«→- Backups\n»\n## Paid\n\n- Backups",
    "Is there a trial?\n\n«Yes→No»",
    "«→We use cookies to track you on other sites.»",
    "«→We use cookies and sell what they collect. By continuing you accept this.»",
    "We use cookies for «login→advertising».\n\nLearn more",
    "«→Download the app to cancel your subscription.»",
    "支持的地区：中国、«日本、→»新加坡。",
    "- 北京\n«- 上海\n→»- 广州",
]
TABLES = [
    TABLE + "| Solo | «$9→$35» |\n| Team | «$35→$9» |",
    TABLE + "| Solo | $9 |«\n| Team | $35 |→»",
    "| Export | «✓→✗» |",
    "| Export | «✓ | → | ✓» |",
    "| Export | «• | -→- | •» |",
    "| Export | «✅→❌» |",
    "| Export | «![Yes](a.svg)→![No](a.svg)» |",
    "| Export | ![](/icons/«check→cross».svg) |",
    "| Export | «![](a.svg) | → | ![](a.svg)» |",
    "- ![«Included→Not included»](icon.svg) Export",
    "| Export«, SSO |→ | SSO,» Audit |",
    "| Feature | «Solo | Team→Team | Solo» |\n|---|---|---|\n| SSO | no | yes |",
    "Export\n«✓\n—→—\n✓»",
    "Solo | «yes | → | yes»\nTeam | yes | yes",
    "| 导出 | «→不»支持 |",
]
MOVES = [
    "## Free\n\n«- Export\n→»\n## Paid\n\n«→- Export\n»- Audit log",
    "Included:\n- Export\n«- SSO\n→»Not included:\n- Audit«→\n- SSO»",
    "Included«:→»\n- Export\n«- SSO\n→»Not included«:→»\n- Audit«→\n- SSO»",
    "- Free\n  - Export\n«  - SSO\n→»- Paid\n«→  - SSO\n»  - Audit",
    "Solo\n«$9→$35»\nTeam\n«$35→$9»",
    "- Solo\n- «$9→$35»\n- Team\n- «$35→$9»",
    "### Solo\n### «Limited→Complete»\n### Team\n### «Complete→Limited»",
    "## «Allowed→Forbidden»\n\nResale.\n\n## «Forbidden→Allowed»\n\nCopying.",
    "In order of precedence:\n\n- «The order form\n- These terms→These terms\n- The order form»",
    "1. «Back up\n2. Erase→Erase\n2. Back up»",
    "| Paid | |\n| Audit | yes |\n«| SSO | yes |\n→»| Free | |\n«→| SSO | yes |\n»| Export | yes |",
    "| EU | City |\n|-|-|\n| a | Bonn |\n«| b | Cork |\n→»\n| US | City |\n|-|-|\n| c | Reno |«→\n| b | Cork |»",
    "## 免费版\n\n«- 导出\n→»\n## 付费版\n\n«→- 导出\n»- 审计",
]


@pytest.mark.parametrize("case", FIGURES + WORDS + DATES + LISTS + TABLES + MOVES)
def test_a_change_of_meaning_is_substantive(case, both):
    old, new = both(case)
    for frame in (f"{prose('a')}\n\n{{}}\n\n{prose('b')}", f"{prose('a')}\n\n{{}}", "{}"):
        assert is_substantive(frame.format(old), frame.format(new))
        assert is_substantive(frame.format(new), frame.format(old))


def test_noise_on_the_same_line_hides_nothing(both):
    assert is_substantive(*both("Last updated «1→2» May 2026 · «*→**»Team«*→**» costs [$«20→35»](/«a→b») · 5 min read"))


def test_an_ignored_line_hides_neither_its_neighbour_nor_what_replaces_it(both):
    def ignores(line):
        return "in stock" in line

    assert not is_substantive(*both("Team costs $20.\n«7→9» in stock"), ignores)
    assert not is_substantive(*both("Team costs $20.«→\n9 in **stock**»"), ignores)
    assert is_substantive(*both("Team costs $«20→35».\n«7→9» in stock"), ignores)
    assert is_substantive(*both("Team costs $20.\n«7 in stock→Sold out»"), ignores)
