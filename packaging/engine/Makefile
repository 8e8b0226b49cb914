# Builds mpilens-engine with nothing but make and the MPI library's compiler:  make -j4 [MPICXX=CC] [BOOST=no]
MPICXX ?= mpicxx
BOOST ?= auto
export MPICXX BOOST CPPFLAGS LDFLAGS

mpilens-engine:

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

clean:
	rm -f $(PARTS:=.o) $(PARTS:=.cpp) config.mk mpilens-engine
