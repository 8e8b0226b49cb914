// Everything that the Explore page shows, as a plain value. Copies are cheap, since the measurements are shared.
#pragma once

#include "core/analysis/compare.h"
#include "core/analysis/diagnose.h"
#include "core/formats/options.h"
#include "core/view/figure/figure.h"
#include "core/view/workspace/viewoptions.h"

#include <memory>

namespace mpilens
{

/// A run, with what is worked out once for each version of it.
struct AnalysedRun {
    Run run;
    std::vector<Curve> curves;
    std::vector<Finding> findings;
    RunChecks checks;
};

std::shared_ptr<const AnalysedRun> analyseRun(Run run);

/// Its benchmark, or the first word of its name where the catalogue has no name for that.
std::string kindOf(const Series& series);

struct SeriesState {
    bool shown = false;
    SeriesStyle style;
    std::string name; ///< The user's own; empty for the series' name.
    FitOptions fit;   ///< Breaks, range and exclusions. The model and the statistic are the view's.
    /// A report leaves it out, so it counts in no ranking, group or textbook cost. In the window, unticked series do.
    bool withheld = false;
};

/// What a run from the clipboard is called, before its number.
inline const std::string pastedTextName = "Pasted text";

/// An open run.
struct Entry {
    int id = 0;
    std::shared_ptr<const AnalysedRun> analysed;
    std::string title;
    std::string note;
    std::string group; ///< Runs of one group count as launches of one configuration in a comparison.
    bool live = false;
    bool follows = false; ///< Its file is read again whenever it changes.
    ReadOptions reading;
    std::vector<SeriesState> series; ///< One for each of the run's series.
    bool renamed = false;            ///< The user gave the title, even if it is the usual one. Ask hasOwnTitle.

    void rename(std::string name)
    {
        title = std::move(name);
        renamed = true;
    }
};

/// Whether its title is a name, and not just that of its file.
bool hasOwnTitle(const Entry& entry);

struct SeriesKey {
    int entry = 0;
    std::size_t series = 0;

    auto operator<=>(const SeriesKey&) const = default;
};

struct Workspace {
    std::vector<Entry> entries;
    ViewOptions view;
    std::optional<SeriesKey> current;  ///< The one that the headline and the tabs are about.
    std::optional<SeriesKey> baseline; ///< What the other shown series are compared with.
    std::optional<SeriesKey> pingpong; ///< What the user chose for textbook costs; else the nearest ping-pong serves.
    std::vector<Bytes> highlighted;
    int nextId = 1;

    /// Gives it a title if it has none, shows its main series, and makes one of them current. Returns its id.
    int add(std::shared_ptr<const AnalysedRun> analysed, bool live = false, const std::string& ownTitle = {});
    /// A newer version of an entry's run, which may have more series. Does nothing if the entry is gone.
    void update(int id, std::shared_ptr<const AnalysedRun> analysed, bool showsNew = true);
    void remove(int id);
    /// Takes the other's view and choices, and adds its entries under new ids.
    void adopt(Workspace other);
    /// A series gets its colour and marker when first shown, and keeps them unless separateColours objects.
    void show(const SeriesKey& key, bool shown);
    void show(const std::vector<SeriesKey>& keys);
    void showOnly(const std::vector<SeriesKey>& keys);
    void showAll();
    /// Shows the series that differ only in their rank count from a shown one of the same run.
    void showAllRankCounts();
    /// While the palette has a colour for each shown series, restyles any that shares its colour or marker with an
    /// earlier one.
    void separateColours();

    /// Null if there is none.
    const Entry* find(int id) const;
    Entry* find(int id);
    const Entry* currentEntry() const { return current ? find(current->entry) : nullptr; }
    SeriesState* stateOf(const SeriesKey& key);
    std::vector<SeriesKey> shownKeys() const;
    /// What takes the place of the curves while its run is the current one; else null.
    const DataSet* currentDataSet() const;
    /// As a legend names it.
    std::string labelOf(const SeriesKey& key) const;
    /// Its run's title, and its own name if the run has several series.
    std::string fullNameOf(const SeriesKey& key) const;
};

} // namespace mpilens
