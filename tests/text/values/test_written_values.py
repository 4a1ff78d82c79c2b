from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightcrawl.text.values import dates_in, numbers_in, written_values


def cases(table):
    """Each case is `text => all the values that it states`."""
    pairs = (case.split("=>") for line in table.strip().splitlines() for case in line.split(" ; "))
    return [(text.strip(), values.split()) for text, values in pairs]


ENGLISH = """
thirty (30) days => 30 ; 1,600 seats => 1600 ; $1,234,567.89 => 1234567.89 ; costs $10. => 10 ; $10.00 => 10
$1.5k => 1500 ; 2.5 million => 2500000 ; €3bn => 3e9 ; $5m => 5e6 ; 5M users => 5e6 ; a 5m timeout => 5 ; USD49 => 49
10GB => 10 ; 512 MB => 512 ; 30-day => 30 ; 99.95% => 99.95 ; .5 seconds => 0.5 ; AES-256 => 256 ; the 3rd tier => 3
1 600 => 1600 ; 1\u202f600,50 € => 1600.5 ; 1.600,50 => 1600.5 ; 12,50 € => 12.5 ; 1'000 => 1000 ; 1,00,000 => 100000
-5 °C => -5 ; from −5 => -5 ; a loss of -$20 => -20 ; 10-20 days => 10 20 ; 10 - 20 => 10 20 ; 30, 60, 90 => 30 60 90
2 to 3 million => 2e6 3e6 ; $10-20k => 10000 20000 ; 500 to 2 million => 500 2e6 ; 30/60/90 => 30 60 90 ; 24/7 => 24 7
$9 - 50k requests => 50000 ; $9 and 10 million calls => 1e7 ; $50 - 60k a year => 5e4 6e4 ; 2 - 3k users => 2e3 3e3
$2 - $3 million damages => 2e6 3e6 ; $2-3 million damages => 2e6 3e6 ; between $2 and 3 million. => 2e6 3e6
1/2 hour => 0.5 ; 1½ days => 1.5 ; 1 1/2 days => 1.5 ; 2 and a half years => 2.5 ; 4.5/5 => 4.5 5 ; 1e6 => 1e6
$49/month => 49 ; 3 hundred thousand => 300000 ; ３０ days => 30 ; 10^6 => ; 10⁶ => ; 0 fees => 0
1/2 price and/ => 0.5 ; $450^2 a year => 450 ; $450² => 450 ; $24^95 => ; $10^6 => ; 450^2 =>
version 1.2.3 => ; at 10:30 => ; S3 and v2.1 => ; 192.168.0.1 => ; see https://a.example/30 => ; [terms](/v/30) =>
Twenty-five => 25 ; twenty five => 25 ; one hundred and twenty days => 120 ; a hundred => 100 ; two dozen => 24
two thousand, five hundred and six => 2506 ; one million two hundred thousand => 1200000 ; fifteen hundred => 1500
two and a half => 2.5 ; one point five million => 1500000 ; half a million => 500000 ; three quarters => 0.75
seventeen => 17 ; sixty => 60 ; minus five => -5 ; twice a year => 2 ; two to three million => 2e6 3e6 ; zero => 0
a thirty-second timeout => 30 ; one or two => 1 2 ; two third-party tools => 2 ; one year and a half =>
the twenty-first => ; several hundred => ; someone often phones => ; hundreds => ; once a quarter =>
on 4 March 2026 => 2026 ; 2026-03-04 => 2026 ; by March 4 => ; up to 30 may apply => 30
"""
CHINESE = """
三十天 => 30 ; 十五天 => 15 ; 两年 => 2 ; 一百零五个 => 105 ; 一百五 => 150 ; 一万五 => 15000 ; 一万零五 => 10005
三千五百万 => 35000000 ; 一亿二千万 => 120000000 ; 1.5万元 => 15000 ; 1.5 亿 => 150000000 ; 3万5千 => 35000
1万2000 => 12000 ; 1,600万 => 16000000 ; 2万亿 => 2e12 ; 壹佰贰拾元 => 120 ; 兩萬 => 20000 ; 十万 => 100000
三点五 => 3.5 ; 一点五万 => 15000 ; 百分之三十 => 30 ; 百分之九十九点九 => 99.9 ; 四分之一 => 0.25 ; 负五度 => -5
半年 => 0.5 ; 一年半 => 1.5 ; 两个半小时 => 2.5 ; 三十多天 => 30 ; 300多万 => 3000000 ; 二〇二六年 => 2026
3至5万 => 30000 50000 ; 三到五天 => 3 5 ; 7到30天 => 7 30 ; 保留30天 => 30 ; 价格10，200人 => 10 200 ; 5千克 => 5
5个百分点 => 5 ; 用户数30 => 30 ; 用户数3万 => 30000 ; 每周一次 => 1 ; 气温-5度 => -5 ; 七（7）天 => 7
十几天 => ; 数十万 => ; 几百 => ; 上千 => ; 三四天 => ; 二三十 => ; 星期三 => ; 九块九 => ; 三点十五分 =>
一般统一零售 => ; 十分重要 => ; 千万不要 => ; 万一 => ; 同一天 => ; 第三方 => ; 3月4日 => ; 2026年3月4日 => 2026
"""
DATES = """
2026-03-04 => 03-04 ; 2026/3/4 => 03-04 ; 2026.03.04. => 03-04 ; 2026-03-04T10:00:00Z => 03-04 ; 04.03.2026 => 03-04
4 March 2026 => 03-04 ; 4th of March, 2026 => 03-04 ; the 4th day of March 2026 => 03-04 ; 04-MAR-2026 => 03-04
March 4, 2026 => 03-04 ; Mar. 4th 2026 => 03-04 ; Sept 30, 2026 => 09-30 ; May 5, 2026 => 05-05 ; 2026 Mar 4 => 03-04
the twenty-first of June 2026 => 06-21 ; 14 March 2026 => 03-14 ; 14/03/2026 => 03-14 ; 3/14/2026 => 03-14
3–5 March 2026 => 03-03 03-05 ; March 3-5, 2026 => 03-03 03-05 ; 1 April to 30 June 2026 => 04-01 06-30
1 December to 5 January 2026 => 01-05 ; 2026-03-04 to 2026-03-09 => 03-04 03-09 ; 03/03/2026 => 03-03
2026年3月4日 => 03-04 ; 于 2026 年 03 月 04 号起 => 03-04 ; 二〇二六年十二月三十一日 => 12-31
2026年3月3日至5日 => 03-03 03-05 ; ２０２６年３月４日 => 03-04
03/04/2026 => ; 4/3/26 => ; March 2026 => ; 4 March => ; 30 February 2026 => ; 2026年3月 => ; 12026-03-04 =>
"""


@pytest.mark.parametrize(("text", "values"), cases(ENGLISH) + cases(CHINESE))
def test_a_number_is_read_whole_and_no_part_of_it_is_a_number(text, values):
    assert numbers_in(text) == set(map(Decimal, values))


@pytest.mark.parametrize(("text", "days"), cases(DATES))
def test_a_date_is_read_only_where_it_is_whole_and_has_one_reading(text, days):
    assert dates_in(text) == {date.fromisoformat(f"2026-{day}") for day in days}


PIECES = [
    *"0159.,-/ :e½$k一二十百万点分之半年月日到负零多",
    "2026",
    " million",
    "one ",
    "point ",
    "half ",
    "May ",
    "9" * 45,
]


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_can_be_read_and_nothing_is_read_twice(text):
    spans = sorted((written.start, written.end) for written in written_values(text))
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)


def test_a_raised_mark_hides_neither_a_price_nor_a_date():
    assert Decimal(29) in numbers_in("$29¹/12 months")
    assert date(2026, 3, 3) in dates_in("March 3^rd, 2026")
