# Builds mpilens-engine and the recorder with nothing but make and the MPI library's compiler:  make -j4 [MPICXX=CC] [BOOST=no]
MPICXX ?= mpicxx
BOOST ?= auto
export MPICXX BOOST CPPFLAGS LDFLAGS

all: mpilens-engine libmpilens-recorder.so

# It sets CONTROL_PLANE, COMPILER and LIBRARIES.
config.mk:
	sh configure.sh >$@.new
	mv $@.new $@
ifneq ($(MAKECMDGOALS),clean)
-include config.mk
endif

# Each part is compiled as one file, since most of a file's time goes on the templates that it shares with the others.
# The order is that of linking. Where two parts hold the same inline function, the first, optimised copy is kept.
PARTS := timed copying control analysis records plan
control := core/engine/controlplane/$(CONTROL_PLANE).cpp
copying := core/engine/redistribute/packing.cpp
timed := $(filter-out core/engine/controlplane/% $(copying),$(wildcard core/engine/*.cpp core/engine/*/*.cpp))
analysis := $(wildcard core/analysis/*.cpp core/analysis/*/*.cpp core/base/*.cpp core/schedule/work/*.cpp)
records := $(wildcard core/result/*.cpp core/result/*/*.cpp)
plan := $(wildcard core/plan/*.cpp core/plan/*/*.cpp) app/engine.cpp

OPTIMISATION := -O2
copying.o: OPTIMISATION := -O3
control.o analysis.o: OPTIMISATION := -O1
records.o plan.o: OPTIMISATION := -O0

mpilens-engine: $(PARTS:=.o)
	$(COMPILER) $^ -o $@ $(LDFLAGS) $(LIBRARIES)

$(PARTS:=.o): %.o: | config.mk
	@printf '#include "%s"\n' $($*) >$*.cpp
	$(COMPILER) -std=c++20 $(OPTIMISATION) -w -I. -Ibundled -DNDEBUG -DFMT_HEADER_ONLY -DMPILENS_WITHOUT_BOOST \
	    -DMPILENS_VERSION='"$(shell cat VERSION)"' -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX $(CPPFLAGS) $(CXXFLAGS) \
	    -c $*.cpp -o $@
	@echo "compiled one of $(words $(PARTS)) parts"

# It is preloaded into any program, and so needs neither MPI nor the C++ library. Where it cannot be built, as with a
# compiler that links only statically, the engine still is.
libmpilens-recorder.so: | config.mk
	@printf '#include "%s"\n' $(wildcard core/recorder/*.cpp) >recorder.cpp
	-$(COMPILER) -std=c++20 -O2 -w -I. -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX -fPIC -shared -fno-exceptions \
	    -fvisibility=hidden -ftls-model=initial-exec $(CPPFLAGS) $(CXXFLAGS) -Wl,--as-needed recorder.cpp -o $@ \
	    $(LDFLAGS) -pthread -ldl

clean:
	rm -f recorder.cpp libmpilens-recorder.so $(PARTS:=.o) $(PARTS:=.cpp) config.mk mpilens-engine
