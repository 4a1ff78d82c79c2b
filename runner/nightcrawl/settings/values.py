"""The kinds of value that a setting can have. No message repeats a value, since it may be a misplaced key."""

import re
from contextlib import suppress
from decimal import Decimal
from ipaddress import ip_network
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from nightcrawl.settings.network import Network, PrivateHosts, web_address

# By the last word of a variable's name.
_NUMBERS = {
    "QPS": "a number of calls a second, above 0, such as 25",
    "TIMEOUT": "a number of seconds, above 0, such as 45",
    "CONTEXT": "a whole number of tokens, 512 or more, such as 8192",
    "PRICE": "a number from 0 to 1000000, without a currency, such as 0.75",
    "COST": "a number from 0 to 1000000, without a currency, such as 5",
}


def fault(variable: str, message: str) -> str:
    """The line to show for pydantic's message."""
    if number := _NUMBERS.get(variable.rpartition("_")[2]):
        return f"{variable} must be {number}."
    return f"{variable} {message.removeprefix('Value error, ').removeprefix('Input ')}."


def _key(text: str) -> str:
    if not re.fullmatch(r"[!-~]+", text) or text[0] in "\"'":
        raise ValueError("holds a space, quotes or a character that no key has. Copy the key again")
    return text


def _url(text: str) -> str:
    if web_address(text) is None or re.search(r"[\s?#]|//[^/]*@", text):
        raise ValueError("must be an http or https URL without a user or a query, such as https://api.example.com")
    return text.rstrip("/")


def _chat_url(text: str) -> str:
    """Azure's older addresses need their version. Any other query may hold a key, and an address is printed."""
    address, *version = re.split(r"(\?api-version=[\w.-]+$)", text, flags=re.ASCII)
    return _url(address).removesuffix("/chat/completions") + "".join(version)


def _currency(text: str) -> str:
    if not re.fullmatch("[A-Za-z]{3}", text):
        raise ValueError("must be a three-letter code, such as USD or CNY")
    return text.upper()


def _contact(text: str) -> str:
    if not re.fullmatch(r"[ -~]{1,200}", text):
        raise ValueError("must be a URL or an e-mail address in ASCII, such as ops@example.com")
    return text


def _hosts(text: str) -> list[str | Network]:
    return [_host(entry) for entry in re.findall(r"[^\s,;，；、]+", text)]


def _host(entry: str) -> str | Network:
    with suppress(ValueError):
        return ip_network(entry.strip("[]"), strict=False)
    name = entry.removeprefix("*").removesuffix(".")
    is_name = re.fullmatch(r"\.?[\w-]+(\.[\w-]+)*", name) and not re.fullmatch(r"[0-9.-]+", name)
    if not is_name or (address := web_address(f"http://{name.removeprefix('.')}")) is None:
        raise ValueError(
            "must list host names and address ranges, with no http:// or port, such as wiki.corp.example, 10.2.0.0/16"
        )
    return f"{'.' if name.startswith('.') else ''}{address.raw_host}"


Key = Annotated[str, AfterValidator(_key)]
Url = Annotated[str, AfterValidator(_url)]
ChatUrl = Annotated[str, AfterValidator(_chat_url)]
Currency = Annotated[str, AfterValidator(_currency)]
Contact = Annotated[str, AfterValidator(_contact)]
Hosts = Annotated[PrivateHosts, BeforeValidator(_hosts)]
Positive = Annotated[float, Field(ge=0.001, le=1e9, allow_inf_nan=False)]
Tokens = Annotated[int, Field(ge=512, le=10**8)]
Amount = Annotated[Decimal, Field(ge=0, le=1_000_000)]
