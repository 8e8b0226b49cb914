#include "core/view/text/glossary.h"

#include "core/base/text.h"

#include <map>

namespace mpilens
{

std::string definitionOf(const std::string& term)
{
    static const std::map<std::string, const char*> definitions = {
        // Of a size
        {"median", "Half of the samples were faster. Unlike the mean, it ignores rare disturbances."},
        {"minimum", "The smallest value. For times, it is the undisturbed case."},
        {"deviation", "The standard deviation: how far values typically lie from their mean."},
        {"95% interval", "The 95% confidence interval. It shows how precisely the value is known, and not how much "
                         "single samples vary."},
        {"bandwidth", "The bytes moved, divided by the time taken. 1 GB/s is 10⁹ bytes a second."},
        {"message rate", "Messages moved in a second."},
        {"samples", "How many batches were timed. Each gives the time of one operation."},
        {"stop", "Why the sampling of this size ended."},
        {"rank mean", "The mean of the ranks' own times, as OSU reports it. The other columns are the slowest rank's."},
        // Of a fit
        {"latency", "The fitted time of an empty message: what every message costs, whatever its size."},
        {"intercept", "Where the fitted line meets size zero. It is a latency only for single, small messages."},
        {"peak bandwidth", "The highest bandwidth that the model reaches. 1 GB/s is 10⁹ bytes a second."},
        {"last piece's bandwidth",
         "The bandwidth that the largest sizes approach. It is below the peak if they outgrow a cache."},
        {"half of peak at",
         "The size at which the model reaches half its peak bandwidth. Smaller messages pay mostly for latency."},
        {"piece", "A range of sizes with a line of its own. Pieces end where the protocol or a cache changes."},
        {"per byte", "The line's slope: the time that each further byte adds."},
        {"relative error",
         "The difference between the model and the measured times, as a fraction of the measured times."},
        {"L", "LogGP's latency: the time in flight, when neither processor is busy with the message."},
        {"o send", "LogGP's overhead: how long the sender's processor is busy with a message."},
        {"o receive", "LogGP's overhead: how long the receiver's processor is busy with a message."},
        {"g", "LogGP's gap: the minimum time between two small messages."},
        {"G", "LogGP's gap per byte: the inverse of the bandwidth of a stream."},
        // Of a comparison
        {"new / base", "The new time divided by the baseline's time. A value above 1 means slower."},
        {"95% band", "The 95% confidence interval of the ratio at this size, from the variation between launches."},
        {"adjusted p",
         "The p-value, adjusted for testing many sizes: how often chance alone gives such a difference at any size."},
        {"verdict", "Slower or faster means that the difference is significant and larger than the least effect. "
                    "Undecided means that the launches vary too much."},
        {"time / median", "This curve's time divided by the median of all curves, as a geometric mean over its sizes."},
        {"at worst", "The highest such ratio at any one size."},
        {"what is unusual", "Findings, libraries and settings that fewer than half of these runs have."},
        // Of a schedule
        {"predicted", "Predicted from the machine's profile. ≥ marks a lower bound, where the profile has no cost for "
                      "part of the work."},
        {"critical", "On the chain of jobs that decides when the whole schedule ends."},
        {"error", "Predicted minus measured time, as a fraction of the measured time."}};
    const auto found = definitions.find(term.size() > 1 ? lowerCase(term) : term);
    return found == definitions.end() ? "" : found->second;
}

} // namespace mpilens
