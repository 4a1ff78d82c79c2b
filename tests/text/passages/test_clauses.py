import pytest

from nightcrawl.text.passages.clauses import shortened

OPENING = "砚舟科技支持导出数据，导出的数据包括全部记录、附件和操作日志，"
OPENING += "管理员可以随时在控制台发起导出，导出任务通常在一小时内完成，"


@pytest.mark.parametrize("clause", ["也支持 Parquet 格式", "但不支持 Parquet 格式"])
def test_a_chinese_yes_and_no_both_keep_the_clause_with_the_rarest_word(clause):
    short = shortened(f"{OPENING}{clause}。", "砚舟科技 导出数据", 40, question="砚舟科技是否支持导出 Parquet 数据？")
    assert clause in short and len(short) <= 40


def test_a_clause_that_is_too_long_is_cut_around_the_word():
    passage = "Acme can export records " + "and many other things " * 20 + "but not Parquet files " + "at all " * 20
    short = shortened(passage, "Acme export", 60, question="Can Acme export Parquet?", name="Acme")
    assert "but not Parquet" in short and len(short) <= 60
