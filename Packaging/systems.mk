# What the Makefile does differently on each system.
ifeq ($(shell uname),Darwin)
  # macOS ships the Swift runtime. Its own openssl is LibreSSL, and some machines have an older OpenSSL in front.
  # Homebrew links neither libpq nor PostgreSQL into its prefix. libpq has an initdb too, but no server to go with it.
  KEGS := $(or $(HOMEBREW_PREFIX),$(shell brew --prefix 2>/dev/null))/opt
  export PATH := $(KEGS)/openssl@3/bin:$(KEGS)/postgresql@17/bin:$(PATH)
  KEG_LIBRARIES := $(KEGS)/openssl@3/lib/pkgconfig:$(KEGS)/libpq/lib/pkgconfig
  export PKG_CONFIG_PATH := $(if $(PKG_CONFIG_PATH),$(PKG_CONFIG_PATH):)$(KEG_LIBRARIES)
  LINKING :=
else
  # The Swift runtime goes into the binary, so that it runs without a toolchain.
  LINKING := --static-swift-stdlib -Xlinker --no-export-dynamic
  # So does the C++ one, which is slow to load. Swift asks for it by name, so the linker is shown the static one first.
  # libgcc stays shared: glibc loads it to end a thread, and finds the archive's copy only if it is loaded already.
  STATIC_CXX := .build/static-cxx/libstdc++.a
  LINKING += -Xswiftc -Xclang-linker -Xswiftc -L$(dir $(STATIC_CXX))
  # lld comes with Swift. Unlike gold, it does not warn of a function in Foundation that pinwatch never calls.
  LINKING += -Xswiftc -use-ld=lld

$(STATIC_CXX):
	@mkdir -p $(@D) && ln -sf "$$(clang -print-file-name=$(@F))" $@
endif
