import pytest

from serialist.pages.parse.limits import may_multiply

MANY = " ".join(f"a{number}" for number in range(50))


@pytest.mark.parametrize(
    "markup",
    [
        f"<b {MANY}>",
        f"<A/{MANY}>",
        f"<a title='>' {MANY}>",
        f'<!-- <b x=" --><b y="> " {MANY}>',
        f'<b x=a="b y="c> " {MANY}>',
        f'<a href="{"a" * 5000}">',
        "".join(f"<font size={number}>" for number in range(50)),
        "".join(f"<i id={number}></b>" for number in range(50)),
    ],
)
def test_formatting_that_is_costly_to_copy_is_noticed(markup):
    assert may_multiply(markup, 5000)


def test_ordinary_formatting_is_cheap():
    icons = "".join(
        f'<i class="icon icon-{number}"></i><a href=/{number} rel=tag><b>Tag</b></a>' for number in range(500)
    )
    assert not may_multiply(f"<body {MANY}><font face='Serif' size=2><em><b>{icons}", 5000)
