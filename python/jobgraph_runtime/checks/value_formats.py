"""The shapes that `valid_format` names. They check no calendar and no check digit."""

from __future__ import annotations

UUID_SHAPE = r"\p{XDigit}{8}(-\p{XDigit}{4}){3}-\p{XDigit}{12}"

VALUE_FORMATS = {
    "email": r"[A-Za-z0-9.!#$%&'*+/=?^_`{|}~-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}",
    "uuid": UUID_SHAPE,
    "phone": r"\+?[\d ()-]{7,}",
    "integer": r"[+-]?\d+",
    "decimal": r"[+-]?\d+(\.\d+)?",
    "number": r"[+-]?\d+(\.\d+)?",
    "percentage": r"[+-]?\d+(\.\d+)?%?",
    "date": r"\d{4}-\d\d-\d\d",
    "timestamp": r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d.*",
    "ip": r"\d{1,3}(\.\d{1,3}){3}",
    "ipv4": r"\d{1,3}(\.\d{1,3}){3}",
    "url": r"https?://\S+",
    "boolean": r"true|false|t|f|yes|no|0|1",
    "alphanumeric": r"[A-Za-z0-9]+",
    "credit_card": r"\d{13,19}",
    "cpf": r"\d{11}|\d{3}\.\d{3}\.\d{3}-\d\d",
    "cnpj": r"\d{14}|\d\d\.\d{3}\.\d{3}/\d{4}-\d\d",
}
