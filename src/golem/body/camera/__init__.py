"""First-person pictures of a mirror, drawn on the CPU.

`scene` and `colours` are cheap to import. `picture` brings in Pillow and the compiled loops.
"""
