<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:serialist:new-chapters:{{ project }}</id>
  <title>New chapters</title>
  <updated>{{ updated|iso }}</updated>
  <author><name>Serialist</name></author>
  <link rel="self" href="{{ root }}/feed.atom" type="application/atom+xml"/>
  <link rel="alternate" href="{{ root }}/" type="text/html"/>
  {% for each in arrivals %}
  <entry>
    <id>urn:serialist:chapter:{{ each.work }}:{{ each.chapter }}</id>
    <title type="text">{{ each.work_title }}: {{ each.title }}</title>
    <updated>{{ each.at|iso }}</updated>
    {% if each.author %}<author><name>{{ each.author }}</name></author>{% endif %}
    <link rel="alternate" href="{{ root }}/works/{{ each.work }}/chapters/{{ each.chapter }}?peek=1" type="text/html"/>
    <link rel="via" href="{{ each.url|web_address }}" type="text/html"/>
    <summary type="text">A new chapter of {{ each.work_title }} is in your library.</summary>
  </entry>
  {% endfor %}
</feed>
