# The parser lies in the Python package, which must find it wherever that is installed.
XML_PARSER = report/ipm/readers/xml/libipm-xml.so

.PHONY: xml-parser
xml-parser: $(XML_PARSER)

$(XML_PARSER): $(wildcard report/xml-parser/*.[ch])
	@echo CC $@
	@$(CC) -D_GNU_SOURCE -O2 -Wall -Wextra -fPIC -fvisibility=hidden -shared $(filter %.c,$^) -lexpat -o $@
