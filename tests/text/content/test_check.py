"""Kinds of page that are not content, and short or awkward pages that are. Every page here was written for the test."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightcrawl.text import data
from nightcrawl.text.content.check import Reason, check_content
from nightcrawl.text.folding import simplified

HEADER = "Skip to content\nHome\nProducts\nPricing\nBlog\nAbout us\nSign in\nSubscribe\n\n"
FOOTER = (
    "\n\nSubscribe to our newsletter for monthly updates.\nCareers\nPrivacy policy\nTerms of use\n"
    "We use cookies to improve your experience.\nAccept all\n© 2026 Larch Ltd. All rights reserved."
)
LINKS = "\n".join(f"* [Section {n}](https://larch.example/{n})" for n in range(60))
TEASER = (
    "The harbour board voted on Tuesday to dredge the northern channel, ending a dispute of nine years. "
    "Pilots had warned that larger ferries could no longer turn at low tide.\n\n"
)
CHINESE_TEASER = "港务局周二决定疏浚北航道，结束了长达九年的争议。引航员此前警告，大型渡轮在低潮时已无法掉头。\n\n"


def article(paragraphs):
    return "\n\n".join(
        f"In week {n} the dredger lifted {n * 37} tonnes of silt from berth {n}. "
        f"The survey that followed showed {n + 4} metres of water at the lowest tide of month {n}."
        for n in range(1, paragraphs + 1)
    )


NOT_CONTENT = {
    Reason.BOT_CHECK: [
        ("Just a moment...", "larch.example\n\nVerifying you are human. This may take a few seconds.\n\nRay ID: 81f2"),
        ("", "Please enable JS and disable any ad blocker"),
        ("", "Before we continue...\nPress & Hold to confirm you are\na human (and not a bot).\nReference ID 77ab"),
        ("", "Request unsuccessful. Incapsula incident ID: 4410-2231"),
        ("", "The requested URL was rejected. Please consult with your administrator.\nYour support ID is: 5512"),
        ("", "Our systems have detected unusual traffic from your network. This page checks that it is really you."),
        ("", "Sorry, we just need to make sure you're not a robot.\nType the characters you see in this image:"),
        ("", "# Sorry, you have been blocked\nYou are unable to access larch.example\n## Why have I been blocked?"),
        ("", "Oops. Our firewall stopped this visit."),
        ("", "We have to tell humans from scripts before this site opens.\nSorry for the bother."),
        ("", "請點擊下方按鈕，讓我們知道是真人在瀏覽。"),
        ("安全验证", "请按住滑块，拖动到最右边"),
        ("", "我們偵測到您的網路有異常流量，請完成驗證後繼續。"),
        ("", "正在驗證您是否是人類。這可能需要幾秒鐘的時間。"),
        ("", "您的请求已被网站防火墙拦截，如有疑问请联系管理员。"),
    ],
    Reason.LOGIN_WALL: [
        ("Sign in", "# Sign in\n\nPlease sign in to continue.\n\nEmail\nPassword\nForgot your password?"),
        ("Log in | Larch", "Plan harbour work with your whole crew.\nEmail\nPassword\nContinue with Google"),
        ("", "Username\nPassword\nRemember me\nForgot password?"),
        ("", "You must be logged in to view this page."),
        ("", "Redirecting you to your organisation's identity provider..."),
        ("", "This content is password protected. To view it please enter your password below:"),
        ("", "Scan the QR code with the Larch app to log in"),
        ("Dredging", TEASER + "Create a free account to continue reading."),
        ("", "打开手机扫一扫\n扫码登录\n密码登录\n获取验证码\n登录即代表同意用户协议"),
        ("", "您需要登入後才能瀏覽此看板。"),
        ("", CHINESE_TEASER + "登录后即可查看全文"),
        ("Crew Portal Login", "Crew number\nPassword\nRecords here are for authorised personnel only."),
        ("", "This noticeboard is private, and new readers need an invitation."),
        ("统一身份认证", "用户名\n密码\n忘记密码"),
    ],
    Reason.PAYWALL: [
        ("Dredging", TEASER + "Subscribe to continue reading."),
        ("Dredging", TEASER + "## This post is for paid subscribers\nAlready a paid subscriber? Sign in"),
        ("Dredging", TEASER + "Keep reading with a 7-day free trial"),
        ("Dredging", "You've reached your limit of free articles this month."),
        ("Dredging", article(6) + "\n\nThe rest of this article is for members."),
        ("Dredging", "9 min read\n" + TEASER + "Get unlimited access\nAlready a subscriber? Log in"),
        ("", CHINESE_TEASER + "本文共计3200字，订阅后继续阅读"),
        ("", CHINESE_TEASER + "本文為訂戶專屬，已經是訂戶？請登入"),
        ("Dredging", TEASER + "Only our paying readers see the full report.\nChoose a plan"),
        ("Dredging", TEASER + "Log in or take out a subscription to read the whole story."),
        ("Dredging", TEASER + "Continue reading for just £2"),
        ("", CHINESE_TEASER + "试读已结束，开通会员解锁全文"),
    ],
    Reason.SOFT_404: [
        ("404 Not Found", "# 404 Not Found\n\nnginx"),
        ("", "The page you were looking for doesn't exist. You may have mistyped the address."),
        ("", "We couldn’t find that page.\nTry searching instead."),
        ("", "This video has been removed by the uploader."),
        ("", "This job is no longer accepting applications."),
        ("", "Whoops! You took a wrong turn somewhere."),
        ("", '{"detail": "Not found."}'),
        ("", '{"code": 7, "msg": "记录不存在"}'),
        ("", "That link appears to lead nowhere."),
        ("", "<Error><Code>NoSuchKey</Code><Message>No such key.</Message></Error>"),
        ("Page not found - Larch", "## Page not found\nThis page does not exist.\n## Popular\n" + article(3)),
        ("", "抱歉，您访问的页面不存在或已被删除。\n5秒后返回首页"),
        ("", "該內容已被發佈者刪除"),
        ("", "Oh dear. This berth has vanished from our charts."),
        ("Chart not found", "Nobody has drawn a chart with that number."),
        ("", "不好意思，这条航线的介绍已经消失了"),
        ("找不到網頁", "很抱歉，找不到您要的網頁。"),
    ],
    Reason.ERROR_PAGE: [
        ("502 Bad Gateway", "502 Bad Gateway\nopenresty"),
        ("Access Denied", "You don't have permission to access this server.\nReference #18.5f2"),
        ("", "We're down for scheduled maintenance and will return by noon."),
        ("", "Too Many Requests"),
        ("", "Unfortunately this service is not available in your country."),
        ("", "Application error: a client-side exception has occurred (see the browser console)."),
        ("", "Yikes, we hit a snag. Our team has been notified."),
        ("", '{"error": {"code": 500, "message": "backend down"}}'),
        ("", '{\n  "status": 503,\n  "message": "Busy"\n}'),
        ("", '<?xml version="1.0"?>\n<Error><Code>AccessDenied</Code></Error>'),
        ("", "您的访问过于频繁，请稍后再试。"),
        ("", "系統維護中，造成不便敬請見諒。"),
        ("", "Our servers are overloaded by the regatta.\nPlease come back after lunch."),
        ("", "本站机房故障，工程师正在抢修，请耐心等候。"),
        ("", "伺服器發生錯誤"),
    ],
    Reason.EMPTY_PAGE: [
        ("Dredging", ""),
        ("Dredging the northern channel", "# Dredging the northern channel"),
        ("Larch", "You need to enable JavaScript to run this app."),
        ("Larch", "Loading...\n" * 200),
        ("Larch", LINKS),
        ("Larch", "Home About Products Pricing Blog Careers"),
        ("", "Larch Harbour Terms Of Use\n=====\n\nLast updated 3 March 2026"),
        ("", "首页\n产品中心\n新闻\n关于我们\n联系我们\n版权所有 京ICP备000号"),
        ("", "larch.example is for sale!\nBuy this domain\nFast and safe transfer."),
        ("Welcome to nginx!", "If you see this page, the web server is installed and working. Configure it next."),
        ("", "Before you continue to Larch\nWe use cookies and data to measure our audience.\nReject all\nAccept all"),
        ("Larch Brewery", "You must be 18 or over to enter.\nYes\nNo"),
        ("", "You are about to leave Larch for another website.\nContinue"),
        ("", "頁面載入中，請稍候…"),
        ("", "请启用 JavaScript 以继续使用本站。"),
    ],
}
CASES = [(reason, title, text) for reason, pages in NOT_CONTENT.items() for title, text in pages]

CONTENT = [
    ("Export limit", "Yes. Files may be up to ten gigabytes."),
    ("导出", "支持。单个文件最大十吉字节。"),
    ("匯出", "可以匯出為 CSV。登入後在設定頁面按下匯出即可。"),
    ("Resetting a password", "Sign in to your account and open Settings. Choose Security, then Reset password."),
    ("Shipping", "Sorry, we do not ship to Canada. Orders go to the EU only."),
    ("Pricing", "| Plan | Price |\n|---|---|\n| Basic | $9 |\n| Pro | $29 |"),
    ("Pricing", "Basic\n$9/month\nSubscribe now\nPro\n$29/month\nUnlimited access\nCancel anytime"),
    ("价格", "基础版\n9 元/月\n专业版\n29 元/月\n立即购买"),
    ("app.py", '```\nif page is None:\n    abort(404, "Page not found")\n```'),
    (
        "app.py",
        'def show(page):\n    if page is None:\n        raise Missing("This page does not exist")\n    return page',
    ),
    (
        "Changelog",
        "## 1.4.0\n- Fixed the 404 page on mobile\n- Added single sign-on\n## 1.3.2\n- Retry on a 502",
    ),
    ("404 Not Found", "# 404 Not Found\nThis status code means that the server has nothing at the address."),
    ("Status codes", "| Code | Meaning |\n|---|---|\n| 403 | Forbidden |\n| 404 | Not Found |"),
    ("CAPTCHAs", 'A CAPTCHA says "verify you are human" before a form is sent. Most now run unseen.'),
    ("Paywalls", 'Papers that print "subscribe to continue reading" after one paragraph lose most visitors.'),
    ("什么是404", "404 表示服务器找不到请求的页面。通常是链接已失效。"),
    ("驗證碼", "網站會顯示「請完成安全驗證」來阻擋機器人。這類檢查多半在背景執行。"),
    ("Dredging", TEASER + "Please enable JavaScript to view the comments."),
    ("Dredging", TEASER + "You must be logged in to post a comment."),
    ("Dredging", TEASER + "Something went wrong. Please try again."),
    ("Dredging", "You need to enable JavaScript to run this app.\n" + TEASER),
    ("Dredging", "Loading...\n" + TEASER),
    ("疏浚", CHINESE_TEASER + "请登录后发表评论"),
    ("Status", '{"name": "larch", "version": "1.4.0", "error": null}'),
    (
        "Tide",
        "The ferry waits for water\nunder a grey sky\nand gulls walk on the mud flats\nwhere the boats will lie",
    ),
    ("", "Yes, you can. Just ask us at the desk."),
    ("", "It costs nine euros."),
    ("Responses", "GET /berths/7\n200\nThe berth, as JSON.\n403\nForbidden\n404\nNot Found"),
    ("Help", "Since the upgrade I get nothing but this:\n502 Bad Gateway\nRestart the pool and it clears."),
    ("Slipway closed", "Sorry, the slipway is unavailable on Friday while its winch is replaced."),
    ("Buoy lost", "A storm broke the chain of buoy 12, which is still missing. A new one costs £8,000."),
    ("停航通知", "因航道维护，6月3日轮渡暂停一天。不便之处，敬请谅解。"),
    ("Pricing | Larch", "One plan suits every harbour, large or small.\nUnlimited access\nFree trial\nCancel anytime"),
    ("错误码", "1001 登录已过期\n1002 请求过于频繁\n1003 泊位已被其他船只占用，换一个泊位即可。"),
    ("How challenges work", "The script watches the pointer. Bots move it in straight lines and are blocked."),
    ("报价", "小型船\n每晚80元\n大型船\n每晚200元\n长期停泊请联系我们"),
    ("Marée", "Le chenal nord sera dragué au printemps. Les travaux dureront six semaines."),
]


@pytest.mark.parametrize(("reason", "title", "text"), CASES)
def test_each_kind_of_page_is_rejected_with_its_reason(reason, title, text):
    assert check_content(title, text).reason is reason


@pytest.mark.parametrize(("reason", "title", "text"), [case for case in CASES if not case[2].startswith(("{", "<"))])
def test_long_navigation_and_a_footer_do_not_hide_a_wall(reason, title, text):
    assert check_content(title, f"{HEADER}{LINKS}\n\n{text}{FOOTER}").reason is reason


@pytest.mark.parametrize(("title", "text"), CONTENT)
def test_short_and_awkward_pages_are_content(title, text):
    assert check_content(title, text) is None


@pytest.mark.parametrize(("title", "text"), [page for page in CONTENT if page[0]])
def test_a_sign_in_link_a_cookie_banner_and_a_newsletter_do_not_make_a_wall(title, text):
    assert check_content(title, HEADER + text + FOOTER) is None


@pytest.mark.parametrize(("reason", "title", "text"), CASES)
def test_no_notice_outweighs_a_whole_article(reason, title, text):
    assert check_content(title, f"{text}\n\n{article(25)}") is None


@pytest.mark.parametrize("header", ["", HEADER])
@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Roles", "Only owners can delete a workspace. Members who try get an Access Denied error."),
        (
            "Windows",
            "Servers are patched on the first Sunday of a month. The service is unavailable for up to an hour.",
        ),
        ("登录方式", "企业版可以使用钉钉扫码登录。个人版只支持手机号和验证码登录。"),
    ],
)
def test_an_impersonal_answer_is_content_even_in_a_walls_words(title, text, header):
    assert check_content(title, header + text) is None


def test_a_cookie_policy_is_content_though_a_cookie_banner_is_not():
    uses = ("the basket", "your language", "the time zone", "a failed payment", "the last harbour", "your seat")
    policy = "\n".join(
        f"We use cookies to remember {use}, and that cookie is erased after thirty days." for use in uses
    )
    assert check_content("Cookie policy", policy) is None
    assert check_content("Cookie policy", HEADER + policy + FOOTER) is None
    assert check_content("Larch", "We use cookies to improve your experience.").reason is Reason.EMPTY_PAGE


def test_blurbs_of_other_pages_do_not_hide_a_not_found_notice():
    blurbs = "\n".join(f"Harbour news, part {n}\n{article(n).splitlines()[-1]}" for n in range(1, 20))
    page = f"Page not found\nThis page does not exist.\nMost read\n{blurbs}"
    assert check_content("Page not found", page).reason is Reason.SOFT_404


def test_prose_counts_for_less_in_the_footer_than_beside_the_notice():
    notice = "This page is temporarily unavailable.\n"
    assert check_content("", notice + HEADER + TEASER).reason is Reason.ERROR_PAGE
    assert check_content("", notice + TEASER + HEADER) is None


def test_a_slogan_in_the_header_is_not_the_text_under_a_bare_title():
    page = f"{HEADER}Harbours run better on Larch.\nTerms of carriage\n"
    assert check_content("Terms of carriage | Larch", page).reason is Reason.EMPTY_PAGE
    assert check_content("Terms of carriage | Larch", f"{page}Dogs travel free on deck.") is None


def test_a_word_of_trouble_in_a_list_of_headlines_is_not_a_notice():
    headlines = "Pilot boat missing after the gale\nNew cranes arrive by sea\nDues are frozen for a third year"
    assert check_content("Harbour news", headlines) is None


def test_a_hard_wrapped_notice_is_read_as_one_sentence():
    text = "We are afraid that the document you have requested\nis no longer available on this server."
    assert check_content("", text).reason is Reason.SOFT_404


def test_repeating_a_notice_does_not_turn_it_into_prose():
    notice = "The server is temporarily unable to serve your request. "
    assert check_content("", f"{notice}\n" * 500).reason is Reason.ERROR_PAGE
    assert check_content("", notice * 500).reason is Reason.ERROR_PAGE


def test_the_chinese_wordings_are_in_the_simplified_characters_that_a_page_is_folded_to():
    wordings = repr(data.table("notices_chinese"))
    assert {character for character in wordings if character.translate(simplified()) != character} == set()


def test_the_explanation_quotes_the_cue_in_the_pages_own_script():
    assert '"該內容已被發佈者刪除"' in check_content("", "該內容已被發佈者刪除").why


@pytest.mark.parametrize(
    "unit", ["[", "![", "[a](", "](", "(", "a", "“", " a", "请", "a. A", "\n", "- ", "\ud800", '{"']
)
@pytest.mark.parametrize("length", [99_000, 1_000_000])
def test_hostile_text_gets_a_verdict_with_a_short_explanation(unit, length):
    text = unit * (length // len(unit))
    rejection = check_content(text, f"[a](b){text}")
    assert rejection is None or len(rejection.why) < 200


@given(st.text(), st.text())
def test_any_text_gets_a_verdict_with_a_one_line_explanation(title, text):
    rejection = check_content(title, text)
    assert rejection is None or len(rejection.why.splitlines()) == 1
