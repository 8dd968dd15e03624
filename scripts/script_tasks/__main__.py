from scripts.script_tasks.files import FOLDER, PAGE, page_text, task_texts

texts = task_texts()
FOLDER.mkdir(exist_ok=True)
for path in FOLDER.glob("*.toml"):
    if path.name not in texts:
        path.unlink()
for name, text in texts.items():
    (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
PAGE.write_text(page_text(), encoding="utf-8", newline="\n")
print(f"Wrote {len(texts)} tasks to {FOLDER}, and the tables of {PAGE}.")
