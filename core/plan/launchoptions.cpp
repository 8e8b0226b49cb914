// The part of the catalogue that says how and where the engine is started.
#include "core/plan/families/families.h"

namespace mpilens
{

const std::vector<Option>& launchOptions()
{
    using enum OptionType;
    using namespace families;
    static const std::vector<Option> options = {
        {.name = "ranks",
         .type = Integer,
         .help = "Number of ranks; a list gives a curve for each. Default: 2, or 1 for memcpy.",
         .minimum = 1,
         .maximum = 1e6,
         .arity = Arity::Sweep,
         .letter = 'n'},
        oneNumber("launches", Integer, "1", {1, 1000},
                  "The number of launches, which are all saved in one file. A verdict needs at least 4. Unless this is "
                  "given, 'ab' adds launches until it has a verdict, and init is launched 6 times."),
        {.name = "mca",
         .help = "Set an Open MPI parameter. The value is passed whole, commas included.",
         .arity = Arity::Repeated,
         .placeholder = "NAME=VALUE"},
        {.name = "sweep-mca",
         .help = "Measure a curve for each value of one MCA parameter. Separate the values with semicolons if they "
                 "contain commas.",
         .placeholder = "NAME=A,B"},
        {.name = "env",
         .help = "Set an environment variable on every rank. NAME alone passes on the value that it has where the "
                 "launcher runs.",
         .arity = Arity::Repeated,
         .placeholder = "NAME=VALUE"},
        {.name = "sweep-env",
         .help = "Measure a curve for each value of one environment variable. Separate the values with semicolons if "
                 "they contain commas.",
         .placeholder = "NAME=A,B"},
        oneChoice("paired", {"auto", "on", "off"},
                  "Keep the launches of a sweep or an A/B run alive together, taking turns. auto runs them one after "
                  "the other where that is not possible; on fails instead."),
        {.name = "bind-to",
         .type = Choice,
         .help = "The hardware unit that each rank is bound to. Default: core, or none with --threads or when "
                 "oversubscribing.",
         .choices = {"core", "hwthread", "l2cache", "l3cache", "socket", "numa", "none"}},
        {.name = "map-by",
         .type = Choice,
         .help = "The hardware unit over which consecutive ranks are distributed. Default: core, or node when several "
                 "are named or allocated.",
         .choices = {"core", "hwthread", "l2cache", "l3cache", "socket", "numa", "node"}},
        {.name = "oversubscribe",
         .type = Flag,
         .help = "Allow more ranks than cores. Such times measure the scheduler, and are marked."},
        {.name = "placement",
         .type = Choice,
         .help = "Where the second of two ranks is placed, relative to the first.",
         .choices = {"same-socket", "other-socket", "other-node"},
         .arity = Arity::Sweep},
        {.name = "nodes",
         .help = "Hosts to run on, such as a,b or n[01-04], each with an optional :SLOTS; with --slurm also a count. "
                 "Each gets a rank unless -n is given.",
         .placeholder = "A,B"},
        {.name = "hostfile",
         .help = "A file on this machine that lists the nodes, as NAME, NAME slots=N or NAME:N.",
         .placeholder = "FILE"},
        {.name = "ranks-per-node",
         .type = Integer,
         .help = "The number of ranks on each node.",
         .minimum = 1,
         .maximum = 8192},
        {.name = "host", .help = "Run on a saved host; see 'mpilens host'.", .placeholder = "NAME"},
        {.name = "ssh",
         .help = "Log in to this SSH destination, such as user@login, and launch from there.",
         .placeholder = "DESTINATION"},
        {.name = "slurm", .type = Flag, .help = "Run in the current Slurm allocation, or else submit a batch job."},
        {.name = "partition", .help = "The Slurm partition.", .placeholder = "NAME"},
        {.name = "account", .help = "The Slurm account.", .placeholder = "NAME"},
        {.name = "time",
         .help = "The Slurm time limit. Default: enough for all budgets.",
         .placeholder = "MINUTES|H:M:S"},
        {.name = "exclusive", .type = Flag, .help = "Ask Slurm for nodes that no other job shares."},
        {.name = "sbatch-arg",
         .help = "An extra option for sbatch, as one argument: --sbatch-arg=--qos=debug.",
         .arity = Arity::Repeated,
         .placeholder = "ARG"},
        {.name = "mpirun",
         .help = "The launcher: Open MPI's mpirun, the mpiexec of MPICH, MVAPICH or Intel MPI, or srun. Default: "
                 "mpirun on PATH, or else srun.",
         .placeholder = "PROGRAM"},
        {.name = "pmi",
         .help = "srun's --mpi type, such as pmi2, pmix or cray_shasta. Default: the site's, or else one that suits "
                 "the MPI library.",
         .placeholder = "TYPE"},
        {.name = "launcher-arg",
         .help = "An extra argument for the launcher: --launcher-arg=--gpus-per-task=1.",
         .arity = Arity::Repeated,
         .placeholder = "ARG"},
        {.name = "wrapper",
         .help = "A command to put before the engine on every rank, such as 'numactl --localalloc'. It is split into "
                 "words as by a shell, but nothing is expanded.",
         .placeholder = "COMMAND"},
        {.name = "program",
         .help = "Run this benchmark program instead of the engine. mpilens must be able to read its output. For OSU "
                 "and IMB-MPI1, --sizes A:B is passed on.",
         .placeholder = "PROGRAM"},
        {.name = "program-arg",
         .help = "An extra argument for the program of --program.",
         .arity = Arity::Repeated,
         .placeholder = "ARG"},
        {.name = "engine",
         .help = "The path of mpilens-engine. Default: the first found that loads the site's MPI library.",
         .placeholder = "PROGRAM"},
        {.name = "install", .type = Flag, .help = "First copy or build the engine on the host, if it is missing."},
        {.name = "mpicxx",
         .help = "MPI's C++ compiler, for building the engine. Default: the launcher's own, or CC on a Cray.",
         .placeholder = "PROGRAM"},
    };
    return options;
}

} // namespace mpilens
