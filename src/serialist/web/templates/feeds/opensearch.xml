<?xml version="1.0" encoding="utf-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>Serialist</ShortName>
  <Description>Search by title, author or site.</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <OutputEncoding>UTF-8</OutputEncoding>
  <Url type="{{ acquisition }}" template="{{ root }}/opds/search?q={searchTerms}"/>
</OpenSearchDescription>
