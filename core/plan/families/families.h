// The families of the catalogue, and what their entries are built from.
#pragma once

#include "core/plan/catalogue.h"

namespace mpilens::families
{

std::vector<Benchmark> pointToPoint();
std::vector<Benchmark> localCopies();
std::vector<Benchmark> collectives();
/// Those that pace themselves.
std::vector<Benchmark> applications();

using Options = std::vector<Option>;
using Words = std::vector<std::string>;

Options operator+(Options first, const Options& second);

/// The first choice is its default.
Option oneChoice(std::string name, Words choices, std::string help, Condition needs = {});
/// A number, time or size within `limits`, or one of `words`.
Option oneNumber(std::string name, OptionType type, std::string defaultValue, std::pair<double, double> limits,
                 std::string help, Words words = {}, Condition needs = {});
/// The same option, taking a list of values.
Option swept(Option option);
/// The same option, for a benchmark that was released without it; see Option::recordsDefault.
Option addedLater(Option option);
/// A choice that can be swept.
Option choice(std::string name, Words choices, std::string help, Condition needs = {});
/// A whole number that can be swept.
Option count(std::string name, std::string defaultValue, std::pair<double, double> limits, std::string help,
             Words words = {}, Condition needs = {});
/// --buffers and --pool.
Options bufferOptions(bool canForward = false);

} // namespace mpilens::families
