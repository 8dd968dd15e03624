"""What writers bring from other languages, and how Shem says it."""

_SCRIPT = "Declare it with: script name(a, b) { ... }. A lambda is (x) => ...."
_USE = 'Load a file with: use "lib/wood".'
_LOG = 'Write to the log with: log "text".'
_FAIL = 'Raise an error with: fail "why".'
_ELSE_IF = "Write: else if (condition) { ... }."
_QUOTES = "Use straight quotes, \" or '."
_RANGE = "Count with: for (i of range(10)) { ... }."

FOREIGN_WORDS = {
    **dict.fromkeys(("function", "def", "fn", "func"), _SCRIPT),
    **dict.fromkeys(("import", "require", "include"), _USE),
    **dict.fromkeys(("print", "console", "println", "echo"), _LOG),
    **dict.fromkeys(("throw", "raise", "Error"), _FAIL),
    **dict.fromkeys(("elif", "elseif", "switch", "case"), _ELSE_IF),
    "var": "Declare a variable with let or const.",
    "await": "Leave out await: every call waits by itself. For a spawn, use h.wait().",
    "async": "Leave out async: every call waits by itself.",
    "export": "Leave out export: a file's scripts and constants are there for whoever uses it.",
    "new": 'There are no classes. A map is {a: 1}, a position (x, y, z), an error fail "why".',
    "class": "There are no classes. Use scripts and maps.",
    "do": "Write: while (condition) { ... }.",
    "in": "Loop with for (x of list). Test with list.includes(x) or map.has(key).",
    "is": "Compare with ==.",
    "except": "Write: try { ... } catch (e) { ... }.",
    "lambda": "A lambda is (x) => ....",
    "True": "Write true.",
    "False": "Write false.",
    "None": "Write none.",
    "nil": "Write none.",
    "Math": "Call abs, min, max, floor, round and random directly.",
    "Promise": "Run blocks together with parallel { ... } { ... } or race { ... } { ... }.",
    "setTimeout": "Pause with: wait 5s.",
    "Object": "A map has .keys, .values and .size.",
    "JSON": 'Turn a value into text with str(value) or "${value}".',
    "bot": "Call built-ins directly, as in goto(p), and read globals such as here and health.",
    "this": "Call built-ins directly, as in goto(p), and read globals such as here and health.",
}

FOREIGN_SIGNS = {
    **dict.fromkeys("\u201c\u201d\u2018\u2019", _QUOTES),
    "#": "A comment starts with //.",
    "&": "Write && or and.",
    "|": "Write || or or.",
    "**": "There is no power operator. Multiply instead.",
    "^": "There is no power operator. Multiply instead.",
    "..": _RANGE,
    "...": "Join lists with +.",
    "$": "${...} belongs inside a string.",
    "~": "For a position near you, write here.offset(x, y, z).",
    "\\": "A statement may run over several lines without a backslash.",
}

FOREIGN_MEMBERS = {
    **dict.fromkeys(("len", "size", "length"), ("length", "size")),
    **dict.fromkeys(("append", "add"), ("push", "offset", "set")),
    **dict.fromkeys(("contains", "indexOf", "has"), ("includes", "has")),
    **dict.fromkeys(("position", "location"), ("pos",)),
    **dict.fromkeys(("distanceTo", "distance"), ("dist",)),
    **{"some": ("any",), "every": ("all",), "sort": ("sort_by",), "reduce": ("sum",)},
    **{"slice": ("take",), "shift": ("first",), "pop": ("last",), "remove": ("delete", "filter")},
    **{"toUpperCase": ("upper",), "toLowerCase": ("lower",), "strip": ("trim",)},
}

STATEMENT_FORMS = {
    "use": 'use "lib/wood" belongs at the top level, outside every block.',
    "script": "script name(a, b) { ... } belongs at the top level, outside every block.",
    "reflex": "reflex name on event { ... } belongs at the top level, outside every block.",
    "log": 'log is a statement: log "text". In a lambda, put it in braces.',
    "fail": 'fail is a statement: fail "why". In a lambda, put it in braces.',
    "wait": "wait is a statement: wait 5s, or wait until condition.",
    "say": 'As a value, write say("text").',
    "timeout": "Write: statement timeout 5s, or timeout 5s { ... }.",
    "spawn": "Write: let h = spawn { ... }.",
    "race": "race is a statement: race { ... } { ... }.",
    "parallel": "parallel is a statement: parallel { ... } { ... }.",
    "repeat": "Write: repeat (3) { ... }.",
    "on": "Write: on event(arguments) when condition { ... }.",
}
"""Keywords that may also be names, and the form that a writer who misplaces one wanted."""

ADVICE = {**FOREIGN_WORDS, **STATEMENT_FORMS}
