# A page with rich text and a table in Wagtail, which is set up to contact nothing.

wagtail start cms . >/dev/null
cat >>cms/settings/base.py <<'P'
INSTALLED_APPS += ["wagtail.contrib.table_block"]
WAGTAIL_GRAVATAR_PROVIDER_URL = None
WAGTAIL_ENABLE_UPDATE_CHECK = False
P
cat >>home/models.py <<'P'

from wagtail.contrib.table_block.blocks import TableBlock
from wagtail.fields import RichTextField, StreamField

class Article(Page):
    intro = RichTextField()
    body = StreamField([("table", TableBlock())])
    content_panels = Page.content_panels + ["intro", "body"]
P
cat >home/templates/home/article.html <<'P'
{% load wagtailcore_tags %}<!doctype html>
<title>{{ page.title }}</title><h1>{{ page.title }}</h1>{{ page.intro|richtext }}{% include_block page.body %}
P
python manage.py makemigrations home -v0
python manage.py migrate -v0
python manage.py shell -v0 -c "
from django.contrib.auth.models import User
from wagtail.models import Site
User.objects.create_superuser('admin','','$password')
Site.objects.update(hostname='127.0.0.1', port=$port)"
python manage.py runserver "127.0.0.1:$port" --noreload >server.log 2>&1 &
server=$!
soon curl -so /dev/null "$url/admin/login/"
database=db.sqlite3

run open "$url/admin/"
run fill --text Username admin
run fill --text Password --secret-ref vault:login --yes
run click --role 'button:Sign in' --yes

run open "$url/admin/pages/3/"
run click --text 'Add child page'
run click --role link:Article
run fill --text Title Prices
run fill --text Intro 'What our "kettles" cost.'
run click --text 'Insert a block' --nth 2
run select --text 'Table headers' 'Display the first row as a header'
run fill --text 'Table caption' Kitchen
# The cells have no names. They are the textboxes after the search field, the title, the intro and the caption.
nth=4
for text in Product Price Stock 'Kettle "XL"' 24.50 12 Teapot €9 0; do
  nth=$((nth + 1))
  run fill --role textbox --nth $nth "$text"
done
run click --text 'More actions'
run click --role button:Publish
# Wagtail words this in two ways, by whether its autosave has already created the page.
grep -qF "Page 'Prices' created and published." said || shown "Page 'Prices' has been published."
stored "select live, json_extract(body, '\$[0].value.data') from home_article, wagtailcore_page where page_ptr_id = id" \
  '1|[["Product","Price","Stock"],["Kettle \"XL\"","24.50","12"],["Teapot","\u20ac9","0"]]'
run read "$url/prices/" --full
shown 'What our "kettles" cost.'
shown '| Teapot | €9 | 0 |'
