import re

import pytest


@pytest.fixture
def both():
    """Gives the old and the new text of one that is written as "costs «$20→$35»"."""
    return lambda case: [re.sub("«([^→]*)→([^»]*)»", rf"\{side}", case) for side in (1, 2)]
