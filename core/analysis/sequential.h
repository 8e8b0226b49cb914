// A t-test that stays valid however often it is repeated on a growing sample.
//
// The likelihood ratio of the t statistic, averaged over normal priors on the effect in standard deviations, is a
// martingale when the true mean is zero. By Ville's inequality it then ever reaches 1 / α with a chance of at most α.
#pragma once

namespace mpilens
{

/// The two-sided p of the t statistic of `count` values.
double sequentialP(double t, int count);

/// How many standard errors a confidence sequence reaches each way, if each of its ends may ever be wrong with a chance
/// of 5%. Infinite for fewer than three values.
double sequentialReach(int count);

} // namespace mpilens
