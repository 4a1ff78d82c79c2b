import pytest

from documents import docx, paragraph, run
from nightcrawl.providers.direct.parsing.documents import WORD, Document, Unreadable
from nightcrawl.providers.direct.parsing.process import parse
from nightcrawl.providers.replies import Failure
from website import PROSE, Answer


def read(body, **parts):
    return parse(Document("https://a.example/terms", WORD, None, False, False), docx(body, **parts))


def level(at, kind, pattern, start=1):
    said = f"<w:start w:val='{start}'/><w:numFmt w:val='{kind}'/><w:lvlText w:val='{pattern}'/>"
    return f"<w:lvl w:ilvl='{at}'>{said}</w:lvl>"


def numbered(list_id, at=0):
    return f"<w:numPr><w:ilvl w:val='{at}'/><w:numId w:val='{list_id}'/></w:numPr>"


@pytest.mark.parametrize("media_type", [WORD, "application/octet-stream"])
async def test_a_word_file_is_read_like_a_page(fetch, media_type):
    cells = [("", "Plan"), ("", "Fee")], [("", "Team"), ("", "$35")]
    rows = "".join(
        "<w:tr>" + "".join(f"<w:tc>{paragraph(run(text))}</w:tc>" for _, text in row) + "</w:tr>" for row in cells
    )
    body = (
        paragraph(run("Terms"), look="<w:pStyle w:val='Heading1'/>") + paragraph(run(PROSE)) + f"<w:tbl>{rows}</w:tbl>"
    )
    page = (await fetch(Answer(docx(body), type=media_type))).content
    assert (page.title, page.content_type) == ("Terms", WORD)
    assert page.content == f"# Terms\n\n{PROSE}\n\n| Plan | Fee |\n| --- | --- |\n| Team | $35 |"


def test_deleted_and_hidden_words_are_left_out_and_text_stays_text():
    tracked = f"<w:del><w:r><w:delText>90</w:delText></w:r></w:del><w:ins>{run('30')}</w:ins>"
    body = paragraph(
        run("&lt;b&gt;Notice: "), tracked, run(" draft", "<w:vanish/>"), run(" days", "<w:vanish w:val='0'/>")
    )
    assert read(body).content == "<b>Notice: 30 days"


@pytest.mark.parametrize(
    ("look", "text"),
    [
        ("<w:vertAlign w:val='superscript'/>", "$450^2"),
        ("<w:position w:val='8'/>", "$450^2"),
        ("<w:rStyle w:val='Note'/>", "$450^2"),
        ("<w:dstrike/>", "$450~~2~~"),
    ],
)
def test_a_raised_or_struck_figure_stays_apart(look, text):
    styles = "<w:style w:type='character' w:styleId='Note'><w:rPr><w:vertAlign w:val='superscript'/></w:rPr></w:style>"
    assert read(paragraph(run("$450"), run("2", look)), styles=styles).content == text


def test_a_clause_has_the_number_that_word_shows():
    levels = level(0, "decimal", "%1.", 7) + level(1, "decimal", "%1.%2") + level(2, "lowerLetter", "(%3)")
    designs = [levels, level(0, "chineseCounting", "第%1条", 11), level(0, "bullet", "o")]
    numbering = "".join(
        f"<w:abstractNum w:abstractNumId='{at}'>{each}</w:abstractNum>" for at, each in enumerate(designs)
    )
    again = "<w:lvlOverride w:ilvl='0'><w:startOverride w:val='1'/></w:lvlOverride>"
    for list_id, (design, own) in enumerate([(0, ""), (1, ""), (2, ""), (0, again)], 1):
        numbering += f"<w:num w:numId='{list_id}'><w:abstractNumId w:val='{design}'/>{own}</w:num>"
    styles = f"<w:style w:type='paragraph' w:styleId='Clause'><w:pPr>{numbered(1)}</w:pPr></w:style>"
    looks = [numbered(1), numbered(1, 1), numbered(1, 2), "", numbered(1, 1), "<w:pStyle w:val='Clause'/>"]
    looks += [numbered(1, 1), numbered(2), numbered(3), numbered(4), numbered(4)]
    page = read("".join(paragraph(run("x"), look=look) for look in looks), numbering=numbering, styles=styles)
    assert page.content.replace("\n\n", "|") == "7. x|7.1 x|(a) x|x|7.2 x|8. x|8.1 x|第十一条 x|- x|1. x|2. x"


async def test_a_file_that_unpacks_past_the_limit_is_a_gap(fetch):
    reply = await fetch(Answer(docx(" " * 30_000_000), type=WORD))
    assert reply.content is Failure.UNREADABLE and "25 MB" in reply.message


@pytest.mark.parametrize("body", [docx("<w:p>"), docx(paragraph(run("a")))[:-30], b"\xd0\xcf\x11\xe0 locked"])
def test_a_broken_or_locked_file_says_so(body):
    gap = parse(Document("https://a.example/terms", WORD, None, False, False), body)
    assert isinstance(gap, Unreadable) and "Word file is broken" in str(gap)
