// What libFuzzer calls. The variable MPILENS_FUZZ_TARGET names the target.
#include "tests/fuzz/targets.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <random>

namespace
{

/// Changing bytes at random mostly breaks the syntax, and so never reaches what is computed from the numbers.
void replaceNumber(std::string& text, std::minstd_rand& random)
{
    static constexpr std::array edges = {
        "0",    "1",    "2",    "3",     "-1",    "0.5",    "1000000",    "1e9",
        "1e15", "9e18", "1e49", "1e308", "1e-15", "1e-308", "2147483647", "9007199254740992"};
    constexpr const char* digits = "0123456789";
    const auto digit = text.find_first_of(digits, random() % text.size());
    if (digit == std::string::npos)
        return;
    const auto begin = text.find_last_not_of("0123456789.", digit) + 1;
    const auto end = std::min(text.find_first_not_of("0123456789.e-+", digit), text.size());
    text.replace(begin, end - begin,
                 random() % 3 == 0 ? std::to_string(random() >> (random() % 31)) : edges[random() % edges.size()]);
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed)
{
    std::minstd_rand random(seed);
    if (size == 0 || random() % 2 == 0)
        return LLVMFuzzerMutate(data, size, most);
    std::string text(data, data + size);
    replaceNumber(text, random);
    return std::copy_n(text.begin(), std::min(text.size(), most), data) - data;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    static const char* const target = std::getenv("MPILENS_FUZZ_TARGET");
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    // A run's fits take far longer than reading it, so only some inputs get that far.
    using mpilens::fuzz::Depth;
    mpilens::fuzz::feed(target ? target : "", input,
                        std::hash<std::string_view>()(input) % 8 == 0 ? Depth::Analyse : Depth::Parse);
    return 0;
}
// NOLINTEND(readability-identifier-naming)
