# A notebook and some files in JupyterLab, which is set up to contact nothing.

mkdir -p root config/labconfig
export JUPYTER_CONFIG_DIR="$PWD/config" JUPYTER_DATA_DIR="$PWD/jupyter" JUPYTER_RUNTIME_DIR="$PWD/runtime" IPYTHONDIR="$PWD/ipython"
cat >config/jupyter_lab_config.py <<P
from jupyter_server.auth import passwd
c.PasswordIdentityProvider.hashed_password = passwd("$password")
c.ServerApp.jpserver_extensions = {"jupyter_lsp": False}
c.FileContentsManager.delete_to_trash = False
c.LabApp.news_url = None
c.LabApp.extension_manager = "readonly"
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
P
echo '{"disabledExtensions": {"@jupyterlab/apputils-extension:announcements": true}}' >config/labconfig/page_config.json
jupyter-lab --ip 127.0.0.1 --port "$port" --no-browser --allow-root --notebook-dir root >server.log 2>&1 &
server=$!
soon curl -so /dev/null "$url/login"
file_menu() {
  run click --role menuitem:File
  run click --role "menuitem:$1"
}

run open "$url/lab"
run fill --text Password --secret-ref vault:login --yes
run click --role 'button:Log in' --yes
run wait 'text:Markdown File'

run click --text 'Python 3 (ipykernel)' --nth 1
run wait text:Idle
run fill --role textbox 'print("answer", 6 * 7)'
run press Shift+Enter
run wait 'text:answer 42'
file_menu 'Save Notebook Ctrl'
run fill --text 'File name' calc.ipynb
run click --text 'Rename and Save'
soon grep -qs 'answer 42' root/calc.ipynb

file_menu New
run wait 'text:Text File'
run click --role 'menuitem:Text File'
run wait text:Spaces
run fill --role textbox 'first line'
run press Control+s
run fill --text 'File name' notes.txt
run click --text 'Rename and Save'
soon grep -qsx 'first line' root/notes.txt
run fill --role textbox edited
run press Control+s
soon grep -qx edited root/notes.txt

run upload --text 'Upload Files' up.txt --yes
soon cmp -s up.txt root/up.txt
run wait text:hello
run click --role menuitem:File
run download --role menuitem:Download --out got.txt
cmp up.txt got.txt
file_menu Rename
run fill --text 'New Name' renamed.txt
run click --role button:Rename
soon test -f root/renamed.txt
run click --text 'Close renamed.txt'
run rightclick --text renamed.txt
run click --role menuitem:Delete
run click --role button:Delete
soon test ! -e root/renamed.txt

run daemon restart
run open "$url/lab"
run wait text:calc.ipynb
