# bash-completion loads the file that is named after a command, so each command gets a link.
completiondir = $(datadir)/bash-completion/completions
nodist_completion_DATA = contrib/completion/capstan
completed_commands = $(notdir $(bin_PROGRAMS) $(sbin_PROGRAMS))

noinst_PROGRAMS += contrib/completion/attribute-words
contrib_completion_attribute_words_SOURCES = contrib/completion/attribute_words.c
EXTRA_DIST += contrib/completion/completion.sh
CLEANFILES += $(nodist_completion_DATA)
contrib/completion/capstan: contrib/completion/completion.sh contrib/completion/attribute-words Makefile
	$(AM_V_GEN){ cat $< && contrib/completion/attribute-words && \
		echo complete -F _capstan $(completed_commands); } > $@.new && mv $@.new $@

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(completiondir)'
	for name in $(completed_commands); do ln -sf capstan '$(DESTDIR)$(completiondir)'/$$name || exit; done
uninstall-local:
	rm -f $(addprefix '$(DESTDIR)$(completiondir)'/,$(completed_commands))
