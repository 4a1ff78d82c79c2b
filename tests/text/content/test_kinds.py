"""Chinese portals, raw files, long bot checks and short pages of facts. None of these pages is trained on."""

import pytest

from nightcrawl.text.content.check import Reason, check_content

HEADLINE = "市交通运输局关于调整北航道轮渡班次的通告"
MENU = "首页\n政务公开\n办事服务\n互动交流\n\n"
NEWS = "港务局周二决定疏浚北航道，工程预计耗时六周，费用为三百二十万元。引航员此前警告，大型渡轮在低潮时已无法掉头。"
FOOTER = (
    "主办单位：临江市人民政府办公室 承办单位：临江市大数据中心\n"
    "地址：临江市东岭路88号 邮编：310000 电话：0571-5550123\n"
    "网站标识码：3301000001 浙ICP备05000001号 浙公网安备33010002000001号"
)

PORTALS = [
    (
        "临江市人民政府",
        "- 通知公告 11-03\n- 政务要闻 11-02\n- 部门动态 10-28\n- 区县动态 10-21\n- 政策解读 10-09\n- 更多",
    ),
    (
        "临江市教育局",
        "索引号：\n发布机构：\n成文日期：2025-11-03\n发布日期：2025-11-04\n文号：\n主题分类：\n有效性：\n"
        "打印本页\n关闭窗口",
    ),
    (
        "临江新闻网",
        "要闻\n时政\n财经\n社会\n文化\n体育\n2025年11月3日 星期一\n今日头条\n热点专题\n视频\n图片\n" + FOOTER,
    ),
    (
        "临江市政务服务网",
        "为民服务，务实高效，让群众少跑腿！\n" + FOOTER + "\n建议使用1920×1080分辨率，Chrome或Edge浏览器访问本站。",
    ),
    (
        "松果网",
        "| 栏目 | 日期 |\n| --- | --- |\n"
        "| 公司新闻 | 2025-11-03 |\n| 行业资讯 | 2025-11-02 |\n| 媒体报道 | 2025-10-28 |",
    ),
    (HEADLINE, HEADLINE),
    ("", HEADLINE),
    ("", f"# {HEADLINE}"),
    ("港城新闻网", f"# {HEADLINE}"),
    (
        f"{HEADLINE}_港城市人民政府",
        f"{MENU}# {HEADLINE}\n发布时间：2026-03-02 09:15\n来源：市交通运输局\n字号：大 中 小",
    ),
    (HEADLINE, f"{HEADLINE}\n2026-03-02 09:15 来源：港城日报 浏览次数：128"),
    ("北航道将疏浚，轮渡停航六周，市民出行怎么办？_港城网", "北航道将疏浚，轮渡停航六周，市民出行怎么办？"),
    ("港城网 - 港城人的网上家园", "港城网-港城人的网上家园"),
    ("港城头条", "打开港城头条APP，查看更多精彩内容"),
    ("港城头条", "港城头条\n看见更大的港城\n下载客户端\n立即打开"),
    (HEADLINE, f"{HEADLINE}\n打开 App 阅读全文"),
    ("", "请在微信客户端打开链接"),
    ("港城视频", "扫码下载港城视频App\n海量高清视频，随时随地免费看。\niPhone版\nAndroid版"),
    ("港城新聞", "下載港城新聞APP，掌握第一手消息！\n立即下載"),
    ("港城圈", "当前内容仅支持在App内查看，请下载最新版本。"),
    ("港城网", "下载港城网客户端，随时随地看新闻，体验更流畅。"),
    ("港城市人民政府", "本网站已支持IPv6访问，欢迎广大市民使用。\n" * 8),
    ("港城银行", "温馨提示：谨防电信诈骗，切勿向陌生人转账。" * 12),
    ("港城视频", "您的浏览器不支持 video 标签。\n\n" * 5),
    ("港城网", MENU + "- 关于系统升级期间暂停线上办理业务的公告\n" * 6),
    ("通知公告", "\n".join(f"2026-03-{day:02}" for day in range(1, 21))),
    ("通知公告", MENU + "\n".join(f"- [03-{day:02}]" for day in range(1, 21)) + "\n下一页"),
    ("港城要闻", " ".join(f"2026年3月{day}日" for day in range(1, 30))),
    ("港城要闻", "\n".join(f"| | 2026/03/{day:02} |" for day in range(1, 15))),
    ("港城要闻", "\n".join(f"2026.03.{day:02}" for day in range(1, 15))),
    ("Notices", "\n".join(f"2026-03-{day:02}" for day in range(1, 21))),
]

FACTS = [
    (
        "联系我们 - 禾川云",
        "# 联系我们\n地址：杭州市东岭路88号\n电话：0571-5550123\n邮箱：hi@example.com\n© 2025 禾川云 浙ICP备15000001号",
    ),
    (
        "通知公告",
        "- 关于做好2025年冬季供暖工作的通知 2025-11-03\n- 东岭路沿线暂停供水的公告 2025-11-02\n"
        "- 市图书馆国庆期间开放时间调整 2025-10-28\n" + FOOTER,
    ),
    ("数据位置", "所有客户数据都存放在杭州。\n© 2025 禾川云 版权所有 浙ICP备15000001号"),
    ("价格", "入门版\n每月19元\n团队版\n每月59元\n© 2025 禾川云 浙ICP备15000001号"),
    ("考试时间安排", "报名开始 2025-11-03\n报名截止 2025-11-20\n笔试 2025-12-06\n面试 2025-12-20"),
    ("停水通知", "因管道检修，11月8日上午东岭路沿线暂停供水。\n" + FOOTER),
    ("子处理方", "- 阿里云\n- 腾讯云\n- 华为云\n- 七牛云\n更新日期：2025-11-03\n© 2025 禾川云 浙ICP备15000001号"),
    (
        "版本支持期限",
        "| 版本 | 停止支持 |\n| --- | --- |\n| 标准版 | 2026-06-30 |\n| 专业版 | 2027-06-30 |\n| 旗舰版 | 2028-06-30 |",
    ),
    ("退货", "签收后十五天内都能退，运费由我们承担\n© 2025 松果网 浙ICP备15000001号"),
    ("禾川云", "禾川云成立于2015年，总部在杭州，为三千家企业提供对象存储。\n© 2025 禾川云 浙ICP备15000001号"),
    ("错误码", "# 错误码\n\n401 未登录或登录已过期\n403 没有权限访问\n404 页面不存在\n500 服务器内部错误，请稍后再试"),
    ("密码规则", "# 密码规则\n\n密码至少八位，须包含字母和数字。连续五次登录失败，账号将被锁定三十分钟。"),
    ("密码策略", "- 长度不少于12位\n- 每90天更换一次\n- 不得与前5次相同"),
    ("调用频率", "每个密钥每分钟最多调用600次。超过后接口返回429，提示请求过于频繁。"),
    ("客户端", "客户端支持 Windows 10 和 macOS 12 以上版本。下载客户端后，可以离线查看最近三十天的文件。"),
    ("发票", "在App内打开订单，点击申请开票。电子发票在三个工作日内发到邮箱。"),
    ("维护时间", "系统每周日凌晨2点至4点例行维护，期间暂停转账。"),
    ("退款", "購買後七日內可申請全額退款。"),
    ("放假安排", "2026-01-01 元旦，放假一天\n2026-02-16 春节，放假八天\n2026-04-05 清明节，放假三天"),
    (HEADLINE, f"{HEADLINE}\n发布时间：2026-03-02\n{NEWS}\n打开APP阅读全文"),
    (HEADLINE, f"打开APP\n{HEADLINE}\n{NEWS}\n下载客户端，查看更多精彩内容"),
    ("疏浚", NEWS + "\n您的浏览器不支持 video 标签。" * 3),
    (
        "Error 409",
        "# Error 409\n\nTwo people saved the same record at once. The later save is refused, and nothing is lost.",
    ),
    ("Gateway codes", "G100 Card declined\nG101 Access denied\nG102 Service unavailable\nG103 Account not found"),
    ("Passphrases", "A passphrase has four words or more. Staff must change it after any suspected leak."),
    ("Idle sign-out", "# Idle sign-out\n\nYou are signed out after 20 idle minutes. Admins can raise this to 8 hours."),
    ("Crawler rules", "Robots may fetch one page a second. Faster ones are blocked for an hour and get a CAPTCHA."),
    ("404 Not Found", "# 404 Not Found\n\nThe API answers 404 when an id is unknown or belongs to another account."),
    ("Chapter 8. Locks", "## Chapter 8. Locks\n\n8.1. Index Maintenance\n\n8.2. Reporting Errors\n\n8.3. Timeouts"),
    ("Storage", "# Storage\n\n- Free: 5 GB\n- Plus: 200 GB\n- Business: no limit"),
    ("File headers", "A PDF file starts with %PDF-1.7, and its first object with 1 0 obj."),
    (
        "",
        "%PDF-1.7 is the header of most files made since 2008. Readers accept it anywhere in the first kilobyte.",
    ),
]

EXPLANATION = [
    "You are seeing this page because the administrator has put a challenge in front of the site to keep scrapers out.",
    "Automated traffic has grown so much that the server could no longer answer the people it was built for.",
    "Your browser is asked to solve a small puzzle, which takes a second or two on most devices.",
    "For one visitor that cost is nothing, but it adds up for anyone who sends millions of requests.",
    "We know that this is a nuisance, and we hope to replace it with something that you will not notice.",
    "If the check does not finish, make sure that JavaScript is on and that no extension removes our cookie.",
    "People on a VPN or a shared office network may be asked more often than others.",
    "Nothing that identifies you is kept after the pass has expired.",
]
CHINESE_EXPLANATION = [
    "为了防止恶意程序大量抓取内容，本站对每一位访问者的浏览器进行检查。",
    "这个过程是自动的，通常只需要几秒钟，完成后您将回到原来的页面。",
    "如果您使用了代理或公司的共享网络，可能会更频繁地看到这个页面。",
    "我们不会保存任何可以识别您身份的信息。",
]


def at_length(sentences, times):
    return "\n\n".join(f"({n}) {sentence}" for n, sentence in enumerate(sentences * times))


@pytest.mark.parametrize(("title", "text"), PORTALS)
def test_what_is_left_of_a_portal_is_an_empty_page(title, text):
    assert check_content(title, text).reason is Reason.EMPTY_PAGE


@pytest.mark.parametrize(("title", "text"), FACTS)
def test_a_short_page_of_facts_is_content(title, text):
    assert check_content(title, text) is None


@pytest.mark.parametrize("times", [1, 3, 10])
@pytest.mark.parametrize(
    ("title", "opening", "sentences"),
    [
        ("Making sure you're not a bot!", "Loading...", EXPLANATION),
        ("Just a moment...", "larch.example", EXPLANATION),
        ("Are you a robot?", "", EXPLANATION),
        ("Larch", "# Checking your browser", EXPLANATION),
        ("", "Please confirm that you are human.", EXPLANATION),
        ("", "Home\nNews\nWe have detected unusual traffic from your network.", EXPLANATION),
        ("安全验证", "", CHINESE_EXPLANATION),
        ("", "正在確認您是不是機器人！", CHINESE_EXPLANATION),
    ],
)
def test_a_bot_check_that_explains_itself_at_length_is_still_one(title, opening, sentences, times):
    assert check_content(title, f"{opening}\n\n{at_length(sentences, times)}").reason is Reason.BOT_CHECK


@pytest.mark.parametrize(
    ("title", "opening"),
    [
        ("Why we ask you to verify you are human", "Some readers have asked about the new page."),
        ("Keeping scrapers out", 'Since May the site has said "checking your browser" to each new visitor.'),
    ],
)
def test_an_article_about_bot_checks_is_content(title, opening):
    assert check_content(title, f"{opening}\n\n{at_length(EXPLANATION, 4)}") is None


@pytest.mark.parametrize(
    "text",
    [
        "%PDF-1.7\n%âãÏÓ\n1 0 obj\n<< /Type /Catalog /Pages 2 0 R >>\nendobj\n" + "stream x. Qm, endstream\n" * 9000,
        "\ufeff%PDF-1.4 %\ufffd\ufffd\ufffd\ufffd 4 0 obj <</Filter/FlateDecode/Length 912>> stream",
        "```\n%PDF-1.5\n7 0 obj\n<</Linearized 1>>\nendobj\n```",
        "Annual report\n\n%PDF-1.6\n12 0 obj\n<</Length 88>>\nstream\nBT /F1 9 Tf ET\nendstream\nendobj",
        bytes(range(256)).decode(errors="replace") * 40,
    ],
    ids=["long", "one line", "fenced", "under a title", "any bytes"],
)
def test_the_raw_bytes_of_a_file_are_unreadable(text):
    rejection = check_content("report.pdf", text)
    assert rejection.reason is Reason.UNREADABLE and "raw bytes" in rejection.why
