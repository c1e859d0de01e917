# A back office in Django's admin.

django-admin startproject office .
mkdir -p shop
touch shop/__init__.py
cat >> office/settings.py <<'P'
INSTALLED_APPS += ["shop"]
MEDIA_ROOT = BASE_DIR / "media"
MEDIA_URL = "/media/"
P
cat >> office/urls.py <<'P'
from django.conf import settings
from django.conf.urls.static import static
urlpatterns += static(settings.MEDIA_URL, document_root=settings.MEDIA_ROOT)
P
cat >shop/models.py <<'P'
from django.db import models

class Named(models.Model):
    name = models.CharField(max_length=60)
    class Meta:
        abstract = True
    def __str__(self):
        return self.name

class Author(Named): pass
class Tag(Named): pass

class Book(models.Model):
    title = models.CharField(max_length=80)
    summary = models.TextField(blank=True)
    status = models.CharField(max_length=1, choices=[("d", "Draft"), ("p", "Published")])
    published = models.DateField()
    author = models.ForeignKey(Author, on_delete=models.CASCADE)
    tags = models.ManyToManyField(Tag, blank=True)
    attachment = models.FileField(upload_to="files", blank=True)
    def __str__(self):
        return self.title

class Chapter(Named):
    book = models.ForeignKey(Book, on_delete=models.CASCADE)
    pages = models.IntegerField()

class Order(models.Model):
    customer = models.CharField(max_length=60)
    book = models.ForeignKey(Book, null=True, blank=True, on_delete=models.SET_NULL)
    price = models.DecimalField(max_digits=8, decimal_places=2)
    paid = models.BooleanField(default=False)
    def __str__(self):
        return f"Order {self.pk} (${self.price})"
P
cat >shop/admin.py <<'P'
from django.contrib import admin
from . import models

class Chapters(admin.TabularInline):
    model = models.Chapter
    extra = 1

@admin.action(description="Mark selected orders as paid")
def mark_paid(_admin, _request, orders):
    orders.update(paid=True)

admin.site.register([models.Author, models.Tag])
admin.site.register(models.Book, filter_horizontal=["tags"], inlines=[Chapters], search_fields=["title"])
admin.site.register(models.Order, list_display=["__str__", "customer", "price", "paid"], list_editable=["price"],
                    autocomplete_fields=["book"], actions=[mark_paid])
P
python manage.py makemigrations shop -v0
python manage.py migrate -v0
python manage.py shell -v0 -c "
from django.contrib.auth.models import User
from shop.models import *
User.objects.create_superuser('admin','','$password')
Author.objects.create(name='Ursula')
for n in ['fantasy','history','science']: Tag.objects.create(name=n)"
python manage.py runserver "127.0.0.1:$port" --noreload >server.log 2>&1 &
server=$!
soon curl -so /dev/null "$url"
database=db.sqlite3

run open "$url/admin/"
run fill --text Username admin
run fill --text Password --secret-ref vault:login --yes
run click --text 'Log in' --yes

run click --role link:Books
run click --text 'Add book'
run fill --field Title=Earthsea Summary=Wizards Status=Published
run click --text 'Choose a Date'
run click --role link:15
run select --role 'listbox:Available tags' fantasy science
run click --text 'Choose selected tags'
run click --text 'Add another author'
popup=$(grep -o 'opened tab: t_[0-9a-f]*' said | cut -d' ' -f3)
run fill --tab "$popup" --text Name Tolkien
run click --tab "$popup" --role button:Save
run upload --text Attachment up.txt --yes
run click --text 'Add another Chapter'
for row in 1 2; do
  run fill --role textbox: --nth $row "Part $row"
  run fill --role spinbutton --nth $row 1$row
done
run click --text 'Save and continue editing'
stored 'select title, status, substr(published, 9), name from shop_book, shop_author a where a.id = author_id' 'Earthsea|p|15|Tolkien'
stored 'select tag_id from shop_book_tags order by 1' '1;3'
stored 'select name, pages from shop_chapter' 'Part 1|11;Part 2|12'
cmp up.txt media/files/up.txt
run download "$url/media/files/up.txt" --out got.txt
cmp up.txt got.txt
run fill --text Title 'Earthsea II'
run check --role checkbox --nth 3
run click --role button:Save
stored 'select title, name from shop_book, shop_chapter' 'Earthsea II|Part 1'

run click --role link:Orders
run click --text 'Add order'
run fill --field Customer=Ann Price=28.50
run select --text Book 'Earthsea II'
run click --role button:Save
run fill --role spinbutton 30.00
run click --role button:Save
run check --role 'checkbox:Select this'
run select --text Action 'Mark selected orders as paid'
run click --role button:Go
stored 'select customer, price, book_id, paid from shop_order' 'Ann|30|1|1'

run daemon restart
run open "$url/admin/shop/book/"
run check --role 'checkbox:Select this'
run select --text Action 'Delete selected books'
run click --role button:Go
run click --text 'Yes, I’m sure'
stored 'select count(*) from shop_book' 0
