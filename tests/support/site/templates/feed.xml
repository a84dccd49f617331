<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0"><channel><title>{{ title }}</title><link>{{ origin }}{{ home }}</link><description>New posts</description>
{% for p in posts %}<item><title>{{ p.title }}</title><link>{{ origin }}{{ p.url }}</link><pubDate>{{ p.date.strftime("%a, %d %b %Y") }} 09:00:00 +0000</pubDate><category>{{ p.category.title }}</category><guid>{{ origin }}{{ p.url }}</guid></item>
{% endfor %}</channel></rss>
