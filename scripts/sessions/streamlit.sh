# A small data app in Streamlit, which is set up to contact nothing.

cat >app.py <<'P'
import json, pathlib
import pandas, streamlit

streamlit.title("Stock")
least = streamlit.slider("Least stock", 0, 100, 10)
city = streamlit.selectbox("City", ["Lisbon", "Oslo", "Porto"])
file = streamlit.file_uploader("Stock list", type="csv")
if file:
    pathlib.Path("received.csv").write_bytes(file.getvalue())
    table = pandas.read_csv(file)
    streamlit.dataframe(table[(table.stock >= least) & (table.city == city)], hide_index=True)
pathlib.Path("state.json").write_text(json.dumps({"least": least, "city": city}))
P
cat >stock.csv <<'P'
product,city,stock
Kettle,Oslo,12
Teapot,Oslo,64
Toaster,Porto,48
Whisk,Oslo,37
P
streamlit run app.py --server.address 127.0.0.1 --server.port "$port" --browser.serverAddress 127.0.0.1 \
  --server.headless true --server.fileWatcherType none --browser.gatherUsageStats false >server.log 2>&1 &
server=$!
soon curl -so /dev/null "$url"

run open "$url"
run wait 'text:Stock list'
run fill --text 'Least stock' 35
soon grep -qs '"least": 35,' state.json
run select --text City Oslo
soon grep -qs '"city": "Oslo"' state.json
run upload --text 'Stock list' stock.csv --yes
soon cmp -s stock.csv received.csv

# The table is a canvas. Its fallback has the rows that pass the slider and the select box.
has_table() { jawb observe --full --show-hidden >said && grep -q Whisk said; }
soon has_table
shown 'Teapot | Oslo | 64'
shown 'Whisk | Oslo | 37'
if grep 'Kettle\|Toaster' said; then echo 'The table has rows that were filtered out.' >&2; exit 1; fi
