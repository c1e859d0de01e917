# A file and an issue in Gitea, which is set up to contact nothing.

export GITEA_WORK_DIR="$PWD/gitea"
mkdir -p gitea/custom/conf
database="$PWD/gitea/gitea.db"
cat >gitea/custom/conf/app.ini <<P
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = $port
ROOT_URL = $url/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = $database
[repository]
ROOT = $PWD/repositories
[attachment]
PATH = $PWD/attachments
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
P
gitea migrate >server.log 2>&1 || { cat server.log; exit 1; }
gitea admin user create --username ann --email ann@example.invalid --password "$password" --must-change-password=false >>server.log
gitea web >>server.log 2>&1 &
server=$!
soon curl -so /dev/null "$url"
# create PATH JSON
create() { curl -fso /dev/null -u "ann:$password" -H content-type:application/json -d "$2" "$url/api/v1/$1"; }
create user/repos '{"name": "tools", "auto_init": true}'
create repos/ann/tools/labels '{"name": "bug", "color": "#ee0701"}'
create repos/ann/tools/labels '{"name": "question", "color": "#cc317c"}'
create repos/ann/tools/issues '{"title": "The greeting is missing"}'
cat >greet.py <<'P'
def greet(names):
    """Says hello to each."""
    greetings = {"en": "Hello", 'no': 'Hei'}
    for name in names:
        if name:
            print(f"{greetings['en']}, {name}!")
    return len(names)
P

run open "$url/user/login"
run fill --text 'Username or Email Address' ann
run fill --text Password --secret-ref vault:login --yes
run click --role 'button:Sign In' --yes

run open "$url/ann/tools"
run click --text 'Add File'
run click --text 'New File'
run fill --text 'Name your file' greet.py
run wait 'text:Commit Changes'
run fill --role 'textbox:Editor content' "$(cat greet.py)
"
run click --role 'button:Commit Changes'
git --git-dir repositories/ann/tools.git show main:greet.py | diff greet.py -
run read
shown '        if name:'

run click --role link:Issues
run click --text 'The greeting is missing'
run fill --text 'Leave a comment' 'It is in greet.py now.'
run upload --text 'Drop files or click here to upload' up.txt --yes
run click --role button:Comment
stored 'select content, name from comment, attachment where comment_id = comment.id' 'It is in greet.py now.|up.txt'
cmp up.txt "$(find attachments -type f)"
run select --text Labels bug
stored 'select name from issue_label, label where label_id = label.id' bug
