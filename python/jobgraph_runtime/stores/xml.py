"""What XML allows."""

from __future__ import annotations

import re

from pyspark.sql.types import ArrayType, DataType, MapType, StructType

from ..engine.options import Options


def invalid_xml_name(type: DataType, options: Options) -> str | None:
    """The first field, at any depth, whose name no element or attribute can have."""
    if isinstance(type, (ArrayType, MapType)):
        return invalid_xml_name(type.elementType if isinstance(type, ArrayType) else type.valueType, options)
    prefix = options.find("attributePrefix") or "_"
    for field in type if isinstance(type, StructType) else []:
        if not re.fullmatch(r"[^\W\d][\w.:\u00b7\u0300-\u036f-]*", field.name.removeprefix(prefix)):
            return field.name
        if name := invalid_xml_name(field.dataType, options):
            return name
    return None
