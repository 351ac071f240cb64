"""The corpus file formats."""

from ielang.catalogue import Descriptor

READERS = [
    Descriptor(
        "jsonl",
        "ietool.read.formats:read_json_lines",
        "One JSON object a line.",
        suffixes=(".jsonl", ".ndjson", ".jl"),
    ),
    Descriptor(
        "json", "ietool.read.formats:read_json", "An array of objects, or one.", suffixes=(".json",)
    ),
    Descriptor(
        "csv", "ietool.read.formats:read_csv", "One document a row.", suffixes=(".csv", ".tsv")
    ),
    Descriptor(
        "workbook",
        "ietool.read.formats:read_workbook",
        "One document a row.",
        suffixes=(".xlsx", ".xls", ".ods"),
    ),
    Descriptor(
        "parquet",
        "ietool.read.formats:read_parquet",
        "One document a row.",
        suffixes=(".parquet", ".pq"),
    ),
    Descriptor(
        "text",
        "ietool.read.formats:read_plain",
        "One document a file.",
        suffixes=(".txt", ".text", ".md", ""),
    ),
    Descriptor(
        "html",
        "ietool.read.pages:read_page",
        "The article in a saved web page.",
        suffixes=(".html", ".htm", ".xhtml"),
    ),
]
