# Golden cases, model-labelled from the tool's help and manual.
case:
  - argv: [date, -u, "+%s"]
    action: show
    fields: {format: "+%s", utc: true}
  - argv: [date, -d, yesterday, -Iseconds]
    action: show
    fields: {date: yesterday, iso_8601: seconds}
  - argv: [date, -s, tomorrow]
    action: unmodeled
  - argv: [date, "01010000"]
    action: unmodeled
