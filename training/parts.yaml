# Lines from which train.py makes variants of its pages. Model-written.
english:
  titles: [Alder, Brightwater, Corve Online, Privacy Policy | Dunlin, Terms | Elmfield, Pricing | Foxley]
  menu: [Skip to content, Menu, Home, Products, Pricing, Docs, Blog, About, Contact, Sign in, Log in, Sign up, Search,
         Support, Careers, News, Community, Help, Subscribe]
  footer:
    - Privacy policy
    - Terms of service
    - © 2025 Alder Inc. All rights reserved.
    - Was this page helpful?
    - We use cookies to give you a better experience.
    - Sign up for our newsletter.
    - Accept
    - Contact us
  # After the start of an article, each makes the page a wall.
  gates:
    - Become a member to keep reading.
    - This story is only available to our subscribers.
    - "You have used all of your free stories.\nSubscribe today"
    - Sign up to read the rest of this post.
    - Register for free to finish reading.
    - The complete analysis is part of the premium plan.
    - "Unlock the entire interview with a paid account.\nSee our plans"
    - "Read on with a free trial.\nAlready subscribed? Sign in"
    - "12 min read\nGet full digital access\nCancel anytime\nAlready a member? Log in"
    - "6 min read\nSubscribe now\nUnlimited access to every issue"
  # After some content, each is about a widget, and the page is still content.
  stray_notices:
    - An error occurred.
    - Sorry, something has gone wrong. Try again later.
    - Loading…
    - Please turn on JavaScript to use every feature.
    - Failed to load data.
    - Forgot your password?
    - Start your free trial
  # Each stands above the blurbs of other pages.
  missing:
    - "Not found\nWe can't find the page you asked for.\nTrending"
    - "404\nThat article has been removed.\nLatest stories"
  announcements:
    - Our offices are closed on public holidays.
    - Please beware of callers who claim to work for us.
chinese:
  titles: [临江在线, 隐私政策 - 禾川, 东岭市人民政府, 松果网]
  menu: [首页, 新闻, 产品, 解决方案, 帮助中心, 关于我们, 登录, 注册, 搜索, 下载, 政务服务, 专题]
  footer: [联系我们, 隐私政策, 版权所有 © 2025 禾川科技, 沪ICP备00000000号, 网站地图, 返回顶部, 关注我们]
  gates:
    - 开通会员，继续阅读全文
    - 本篇为付费内容，购买后可查看。
    - 剩余70%的内容需要订阅
    - 註冊後即可閱讀完整報導
    - "免费阅读次数已用完\n立即订阅"
    - 完整内容仅向付费读者提供。
  stray_notices: [加载失败, 加载中…, 打开App，查看更多评论, 网络异常，请稍后重试。, 忘记密码, 立即购买, 扫码下载客户端]
  missing:
    - "页面未找到\n您要查看的文章已下线。\n热门推荐"
  announcements:
    - 欢迎访问本网站，祝您工作顺利。
    - 请勿轻信陌生来电，保护好个人账户。
