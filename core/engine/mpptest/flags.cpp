// Translates mpptest's flags, in both editions' spellings, into the catalogue's options.
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/engine/engine.h"
#include "core/engine/mpptest/mpptest.h"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

namespace mpilens
{
namespace
{

/// Flag and number of values.
const std::map<std::string, int>& supportedFlags()
{
    static const auto flags = [] {
        std::map<std::string, int> all = {{"-size", 3}, {"-wx", 2}, {"-wy", 2}};
        for (const auto& flag :
             split("-sync -ssend -async -force -persistant -persistent -put -get -vector -vectortype "
                   "-anysource -specified -pending -roundtrip -head -bisect -distance -nbrring -nbrdbl "
                   "-nbrhc -nbrshift -overlap -diff -halo -periodic -waitany -sendinit -touch -putpscw "
                   "-putlock -getlock -memcpy -int -double -longlong -gop -dsum -isum -bcast -scatter "
                   "-colx -colxex -logscale -auto -autoreps -autoavg -quick -fast -cit -gnuplot "
                   "-gnuploteps -gnuplotps -gnuplotgif -noinfo -givedy -rate -fit -lastwindow -diagnostics",
                   ' '))
            all[flag] = 0;
        for (const auto& flag :
             split("-vstride -cachesize -bisectdist -overlapmsgsize -npartner -pset -sizelist -autodx "
                   "-autorel -reps -n_avg -sample_reps -n_stable -tgoal -rthresh -max_run_time -fname -title",
                   ' '))
            all[flag] = 1;
        return all;
    }();
    return flags;
}

const std::map<std::string, std::string>& refusedFlags()
{
    static const std::map<std::string, std::string> flags = {
        {"-autodebug", "run 'mpilens-engine pingpong' for records of every sample and step"},
        {"-bcastalt", "-bcast times the slowest rank, which is what -bcastalt estimates"},
        {"-col", "it aborts in mpptest too; -colx times a gather"},
        {"-debug", "the first two columns name the ranks that communicated"},
        {"-overlapauto", "'mpilens-engine overlap' matches the work to each message"},
        {"-putoption", "windows are always made with MPI_Win_create and no hints"},
        {"-threadmultiple", "the engine has one thread"}};
    return flags;
}

/// The flags given. Each must be taken by the translation, or it had no effect.
class Flags
{
public:
    explicit Flags(std::span<const std::string> words)
    {
        for (auto word = words.begin(); word != words.end();) {
            const std::string& flag = *word++;
            if (refusedFlags().contains(flag))
                throw InputError("{} is not supported: {}.", flag, refusedFlags().at(flag));
            if (!supportedFlags().contains(flag))
                throw InputError("{} is not an mpptest flag. See 'mpilens-engine mpptest -help'.", flag);
            const int count = supportedFlags().at(flag);
            if (words.end() - word < count)
                throw InputError("{} needs {} after it.", flag,
                                 count == 1 ? "a value" : fmt::format("{} values", count));
            m_userOptions[flag] = {word, word + count};
            word += count;
        }
    }

    bool take(const std::string& flag)
    {
        m_taken.insert(flag);
        return m_userOptions.contains(flag);
    }

    const std::string& text(const std::string& flag) const { return m_userOptions.at(flag).front(); }

    double number(const std::string& flag, std::size_t index = 0) const
    {
        const auto value = parseNumber(m_userOptions.at(flag)[index]);
        if (!value || std::abs(*value) > 1e12)
            throw InputError("{}: '{}' is not a number.", flag, m_userOptions.at(flag)[index]);
        return *value;
    }

    /// What the first of these flags that was given stands for. Any other of them is left to be refused.
    std::string choose(std::initializer_list<std::pair<const char*, const char*>> meanings,
                       const std::string& otherwise = {})
    {
        for (const auto& [flag, meaning] : meanings)
            if (m_userOptions.contains(flag) && take(flag))
                return meaning;
        return otherwise;
    }

    void refuseUntaken() const
    {
        for (const auto& [flag, values] : m_userOptions)
            if (!m_taken.contains(flag))
                throw InputError("{} has no effect together with the other flags. Leave it out.", flag);
    }

private:
    std::map<std::string, std::vector<std::string>> m_userOptions;
    std::set<std::string> m_taken;
};

class Translation
{
public:
    explicit Translation(std::span<const std::string> words) : m_flags(words) {}

    MpptestRequest request()
    {
        if (m_flags.take("-gop"))
            collective();
        else if (m_flags.take("-memcpy"))
            copy();
        else if (m_flags.take("-halo"))
            halo();
        else if (m_flags.take("-overlap"))
            overlap();
        else
            pair();
        sizes();
        repetitions();
        style();
        m_flags.refuseUntaken();
        return m_request;
    }

private:
    void set(const std::string& option, const std::string& value)
    {
        if (!value.empty())
            m_request.options.set(option, value);
    }

    /// Gives the option the flag's value, or `otherwise` if the flag is absent.
    void pass(const std::string& flag, const std::string& option, const std::string& otherwise = {})
    {
        set(option, m_flags.take(flag) ? m_flags.text(flag) : otherwise);
    }

    void collective()
    {
        const std::string name = m_flags.choose({{"-dsum", "dsum"},
                                                 {"-isum", "isum"},
                                                 {"-bcast", "bcast"},
                                                 {"-scatter", "bcast"},
                                                 {"-colx", "gather"},
                                                 {"-colxex", "gather"},
                                                 {"-sync", "barrier"}},
                                                "barrier");
        m_request.benchmark = name.ends_with("sum") ? "allreduce" : name;
        m_request.style.type = name == "barrier" ? "sync" : name;
        if (name.ends_with("sum")) {
            set("type", name == "dsum" ? "double" : "int");
            m_request.style.unit = name == "dsum" ? "doubles" : "ints";
            m_sizeMultiple = name == "dsum" ? sizeof(double) : sizeof(int);
            m_request.style.unitBytes = m_sizeMultiple;
        }
        set("timing", "back-to-back");
        pass("-pset", "subset");
    }

    void copy()
    {
        m_request.benchmark = "memcpy";
        const bool strided = m_flags.take("-vector");
        const std::string element =
            m_flags.choose({{"-int", "int"}, {"-double", "double"}, {"-longlong", "long"}}, strided ? "double" : "");
        set("element", element);
        if (!element.empty())
            m_sizeMultiple = element == "int" ? 4 : 8;
        if (strided)
            pass("-vstride", "stride", "10");
        m_request.style.type = element.empty() ? "memcpy" : "memcpy-" + element;
    }

    void halo()
    {
        m_request.benchmark = "halo";
        const auto mode = split(m_flags.choose({{"-sendinit", "persistent"},
                                                {"-put", "put fence"},
                                                {"-get", "get fence"},
                                                {"-putpscw", "put pscw"},
                                                {"-putlock", "put lock"},
                                                {"-getlock", "get lock"},
                                                {"-async", "nonblocking"}},
                                               "nonblocking"),
                                ' ');
        set("mode", mode.front());
        set("sync", mode.size() > 1 ? mode.back() : "");
        set("wait", m_flags.choose({{"-waitany", "any"}}));
        set("edges", m_flags.choose({{"-periodic", "periodic"}}));
        set("buffers", m_flags.choose({{"-touch", "touch"}}));
        pass("-npartner", "partners", "2");
        const std::string wait = m_request.options.has("wait") ? "waitany" : "waitall";
        m_request.style.type = fmt::format("Halo exchange ({}) - {}", m_request.options.text("partners"),
                                           mode.front() == "nonblocking" ? wait : joined(mode, " "));
    }

    void overlap()
    {
        m_request.benchmark = "overlap";
        const std::string mode = m_flags.choose({{"-sync", "blocking"}, {"-async", "nonblocking"}}, "nonblocking");
        const auto message =
            static_cast<Bytes>(m_flags.take("-overlapmsgsize") ? m_flags.number("-overlapmsgsize") : 0);
        set("mode", mode);
        set("axis", "work");
        set("message", message < 0 ? "none" : std::to_string(message));
        m_sizeMultiple = sizeof(double);
        m_request.style.difference = m_flags.take("-diff");
        m_request.style.type = fmt::format("{}-overlap-{} bytes", mode, message);
        partner();
    }

    void pair()
    {
        const std::string traffic = m_flags.choose({{"-head", "head"}, {"-roundtrip", "pingpong"}}, "pingpong");
        const std::string mode = m_flags.choose({{"-async", "nonblocking"},
                                                 {"-force", "ready"},
                                                 {"-ssend", "ssend"},
                                                 {"-persistant", "persistent"},
                                                 {"-persistent", "persistent"},
                                                 {"-put", "put"},
                                                 {"-get", "get"},
                                                 {"-sync", "blocking"}},
                                                "blocking");
        const std::string layout = m_flags.choose({{"-vectortype", "vector"}, {"-vector", "resized"}});
        m_request.benchmark = traffic;
        m_request.style.type = mode + (layout.empty() ? "" : "-" + layout) + (traffic == "head" ? "-head-to-head" : "");
        set("mode", mode);
        set("layout", layout);
        if (!layout.empty()) {
            m_sizeMultiple = sizeof(double);
            pass("-vstride", "stride");
        }
        if (mode != "put" && mode != "get") {
            set("source", m_flags.choose({{"-specified", "named"}, {"-anysource", "any"}}, "any"));
            set("pending", m_flags.choose({{"-pending", "receive"}}));
        }
        if (m_flags.take("-cachesize")) {
            set("buffers", "cold");
            set("pool", fmt::format("{:.0f}", 2 * m_flags.number("-cachesize")));
        }
        if (m_flags.take("-bisect")) {
            m_request.benchmark = "bisect";
            m_request.style.type += "-bisect";
            set("traffic", traffic);
            pass("-bisectdist", "distance");
        }
        partner();
    }

    void partner()
    {
        set("neighbours",
            m_flags.choose(
                {{"-nbrring", "ring"}, {"-nbrdbl", "double"}, {"-nbrhc", "hypercube"}, {"-nbrshift", "shift"}}));
        set("distance", m_flags.choose({{"-distance", "all"}}));
    }

    /// In mpptest's units.
    std::vector<Bytes> lengths(bool adaptive)
    {
        const bool ranged = m_flags.take("-size");
        const bool doubling = m_flags.take("-logscale");
        m_request.style.logScale = doubling;
        if (m_flags.take("-sizelist"))
            return parseSizes(m_flags.text("-sizelist")).values;
        const auto ofRange = [&](int place, double usual) {
            return static_cast<Bytes>(ranged ? m_flags.number("-size", place) : usual);
        };
        const Bytes first = ofRange(0, doubling ? 4 : 0);
        const Bytes last = ofRange(1, doubling ? 131072 : 1024);
        std::vector<Bytes> all = {first};
        if (doubling && first >= 0 && first <= last) {
            for (Bytes length = first == 0 ? 4 : 2 * first; length <= last; length *= 2)
                all.push_back(length);
            return all;
        }
        const auto step = adaptive ? std::max<Bytes>((last - first) / 32, 1) : ofRange(2, 32);
        all = parseSizes(fmt::format("{}:{}:{}", first, last, step)).values;
        if (adaptive)
            all.push_back(last);
        return all;
    }

    void sizes()
    {
        const bool adaptive = m_flags.take("-auto");
        auto all = lengths(adaptive);
        if (benchmarkNamed(m_request.benchmark).sizes.empty())
            return;
        for (Bytes& length : all)
            length = length * m_request.style.unitBytes / m_sizeMultiple * m_sizeMultiple;
        set("sizes", fmt::to_string(fmt::join(all, ",")));
        if (!adaptive)
            return;
        set("refine", "all");
        set("max-sizes", "1024");
        pass("-autorel", "tolerance", "0.02");
        pass("-autodx", "spacing", "4");
    }

    void repetitions()
    {
        pass("-max_run_time", "budget", "900");
        const int sweeps = std::max(
            static_cast<int>(m_flags.take("-sample_reps") ? std::min(m_flags.number("-sample_reps"), 1e6) : 30) - 1, 1);
        const bool quick = !m_flags.choose({{"-quick", "yes"}, {"-fast", "yes"}}).empty();
        const bool automatic = !m_flags.choose({{"-autoreps", "yes"}, {"-autoavg", "yes"}}).empty();
        // -tgoal is the time for one size, which the sweeps share.
        if (m_flags.take("-tgoal"))
            set("goal", fmt::format("{}", m_flags.number("-tgoal") / sweeps));
        else if (!automatic && !quick)
            set("repetitions", "50");
        // With automatic repetitions, mpptest takes a count only as a first guess.
        for (const char* flag : {"-reps", "-n_avg"})
            if (m_flags.take(flag) && m_request.options.has("repetitions"))
                set("repetitions", m_flags.text(flag));

        if (m_flags.take("-rthresh")) {
            set("precision", m_flags.text("-rthresh"));
        } else if (m_flags.take("-n_stable") || quick) {
            set("until", "minimum");
            pass("-n_stable", "patience", "5");
        }
        set(m_request.options.has("precision") || m_request.options.has("until") ? "max-rounds" : "rounds",
            std::to_string(sweeps));
    }

    void style()
    {
        MpptestStyle& style = m_request.style;
        style.dialect = m_flags.choose(
            {{"-gnuploteps", "gnuploteps"}, {"-gnuplotps", "gnuplotps"}, {"-gnuplotgif", "gnuplotgif"}}, "cit");
        if (m_flags.take("-gnuplot") && style.dialect == "cit")
            style.dialect = "gnuplot";
        if (style.dialect == "cit")
            m_flags.take("-cit");
        style.file = m_flags.take("-fname") ? m_flags.text("-fname") : "";
        if (style.dialect != "cit" && style.file.ends_with(".gpl"))
            throw InputError(
                "-fname: gnuplot's rows go to the .gpl file of that name. Give the script another ending.");
        style.title = m_flags.take("-title") ? m_flags.text("-title") : "";
        style.header = !m_flags.take("-noinfo");
        style.spread = m_flags.take("-givedy");
        style.rate = m_flags.take("-rate");
        style.fit = m_flags.take("-fit");
        style.diagnostics = m_flags.take("-diagnostics");
        if (style.dialect != "cit")
            return;
        style.lastWindow = m_flags.take("-lastwindow");
        for (const auto& [flag, place] : {std::pair{"-wx", &style.column}, {"-wy", &style.row}}) {
            if (!m_flags.take(flag))
                continue;
            if (m_flags.number(flag, 0) < 1 || m_flags.number(flag, 0) > m_flags.number(flag, 1) ||
                m_flags.number(flag, 1) > 100)
                throw InputError("{} i n places plot i of n, so i must be from 1 to n.", flag);
            *place = {static_cast<int>(m_flags.number(flag, 0)), static_cast<int>(m_flags.number(flag, 1))};
        }
    }

    Flags m_flags;
    MpptestRequest m_request;
    Bytes m_sizeMultiple = 1;
};

} // namespace

MpptestRequest translateMpptest(std::span<const std::string> words)
{
    MpptestRequest request = Translation(words).request();
    request.options = checked(engineOptions(benchmarkNamed(request.benchmark)), request.options);
    return request;
}

std::string mpptestHelp()
{
    std::string text = "usage: mpirun -np N mpilens-engine mpptest [FLAG...]\n\nTakes mpptest's flags and writes its "
                       "columns. These flags are supported; each dot stands for a value:\n";
    std::size_t count = 0;
    for (const auto& [flag, values] : supportedFlags())
        text += fmt::format("{}{:18}", count++ % 5 == 0 ? "\n  " : "", flag + " " + std::string(values, '.'));
    text += "\n\nNot supported:\n";
    for (const auto& [flag, reason] : refusedFlags())
        text += fmt::format("  {:18}{}\n", flag, reason);
    return text;
}

} // namespace mpilens
