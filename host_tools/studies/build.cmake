# The scripts and styles, so that pages need no other file.
embed_files(embedded_page_parts "host_tools/studies/*/*.[cj]*s")
