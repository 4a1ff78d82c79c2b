"""Where a quote may begin and end: not inside a word, a number or a date, and not just after a "not"."""

import re
import unicodedata

from nightcrawl.text.values import written_values

HAN = "\u3005\u3007\u3041-\u30ff\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0002b738"
"""The scripts that put no space between words: Chinese characters and kana."""
PARAGRAPH = "\u2029"

_REACH = 80
_LETTER = rf"[^\W{HAN}]"
_IN_A_WORD = re.compile(
    rf"""(?<={_LETTER})[-'+\#]?{_LETTER} | (?<={_LETTER}[-']){_LETTER} | (?<=[0-9])[%‰] | (?<=[A-Za-z])[+\#]
    | (?<=[a-z])-\n[a-z] | (?<=[a-z]-)\n[a-z] | (?<=[a-z]-\n)[a-z]  # broken at the end of a line
    | (?<=[a-z0-9])[.@][a-z] | (?<=[a-z0-9][.@])[a-z]  # a host's name, or an e-mail address
    | (?<=[0-9])[–/*`]++[0-9] | (?<=[0-9][–/*`])[0-9] | (?<=[0-9]\*\*)[0-9]  # 10–20, 24/7
    """,
    re.VERBOSE,
)
_NEGATION = re.compile(r"(?:\b(?:not|no|non|never|cannot|without|no longer)|n't)(?P<gap>[ \n])\Z", re.IGNORECASE)
_BETWEEN_CHARACTERS = re.compile(f"(?<=[{HAN}])[{HAN}]")
_CHINESE_NEGATION = re.compile(f"(?:[不没沒无無未非勿否]|禁止|难以|難以|停止|拒绝|拒絕)[{HAN}]{{0,3}}\\Z")

# Chinese has no spaces, so inside a clause only a word that we know shows where words part. The list need not be
# whole: where it does not help, the model is asked for the whole clause.
_CHINESE_WORDS = """
支持 提供 允许 包括 包含 适用 使用 采用 通过 获得 完成 保留 保存 存储 备份 恢复 删除 导出 导入 下载 上传 加密 处理 收集
共享 传输 访问 登录 注册 购买 订阅 续费 退款 取消 终止 生效 发布 更新 升级 成立 位于 承诺 保证 要求 需要 必须 可以 能够
应当 应该 将会 已经 目前 现在 当前 默认 自动 免费 付费 收费 最多 最少 最长 最短 最高 最低 至少 超过 达到 仅限 所有 全部
任何 每个 每位 每人 每天 每日 每周 每月 每年 我们 你们 他们 公司 企业 用户 客户 团队 个人 平台 产品 服务 系统 软件 功能
数据 信息 文件 格式 记录 日志 账号 账户 价格 费用 套餐 版本 协议 合同 条款 政策 法律 管辖 隐私 安全 认证 审计 报告 期限
时间 日期 小时 分钟 工作日 以内 之内 以上 以下 之后 之前 期间 根据 按照 如果 但是 并且 而且 以及 或者 同时 此外 其中
因此 为了 对于 关于 由于 中国 境内 境外 人民币 美元 企业版 专业版 标准版 基础版 免费版 团队版 个人版 服务器
数据库 数据中心
"""
_WORDS = frozenset(_CHINESE_WORDS.split())
_LONGEST_WORD = 4
_PARTICLES = frozenset("的了是在为和与及或均都也将把被")


def is_whole(text: str, start: int, end: int) -> bool:
    """Whether this stretch of the text may be quoted."""
    before = text[max(start - _REACH, 0) : start]
    negation = _NEGATION.search(before)
    if negation and (negation["gap"] == " " or text[start].islower()):  # a capital on a new line begins afresh
        return False
    if _BETWEEN_CHARACTERS.match(text, start) and _CHINESE_NEGATION.search(before):
        return False
    return not (_cuts(text, start) or _cuts(text, end))


def _cuts(text: str, at: int) -> bool:
    if at in (0, len(text)):
        return False
    if _IN_A_WORD.match(text, at) or _is_accent(text[at]) or (_is_accent(text[at - 1]) and text[at].isalpha()):
        return True
    first = max(at - _REACH, 0)
    if any(number.start < at - first < number.end for number in written_values(text[first : at + _REACH])):
        return True
    return _BETWEEN_CHARACTERS.match(text, at) is not None and not _parts_words(text, at)


def _is_accent(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Mc") and character != "\ufe0f"  # which only colours an emoji


def _parts_words(text: str, at: int) -> bool:
    around = range(max(at - _LONGEST_WORD, 0), at + 1)
    known = [
        (start, end) for start in around for end in range(at, start + _LONGEST_WORD + 1) if text[start:end] in _WORDS
    ]
    if any(start < at < end for start, end in known) or text[at] in "不与與":
        return False  # 导出不了, 支持与否
    return bool(known) or text[at - 1] in _PARTICLES or text[at] in _PARTICLES
