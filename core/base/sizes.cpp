#include "core/base/sizes.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

namespace mpilens
{
namespace
{

Bytes oneSize(const std::string& text)
{
    const auto bytes = parseBytes(text);
    if (!bytes)
        throw InputError("--sizes: '{}' is not a size. Write whole bytes, such as 512, 4KiB or 1MiB, as a range "
                         "(0:4MiB), a range with a step (0:1024:32) or a list (8,1KiB).",
                         text);
    if (*bytes > maxMessageBytes)
        throw InputError("--sizes: {} is above the limit of {}. Choose a smaller size.", text,
                         formatBytes(maxMessageBytes));
    return *bytes;
}

void checkSizeCount(Bytes count)
{
    if (count > static_cast<Bytes>(maxSizeCount))
        throw InputError("--sizes: that makes {} sizes, and the limit is {}. Use a larger step, or A:B, which "
                         "adds sizes only where the curve needs them.",
                         count, maxSizeCount);
}

Sizes sizeRange(const std::vector<std::string>& parts, Bytes sizeMultiple)
{
    const Bytes first = oneSize(parts[0]);
    const Bytes last = oneSize(parts[1]);
    if (first > last)
        throw InputError("--sizes: the range runs backwards. Write {}:{}.", parts[1], parts[0]);
    Sizes sizes{.doubling = parts.size() == 2};
    if (sizes.doubling) {
        const Bytes top = last / sizeMultiple * sizeMultiple;
        for (Bytes bytes = (first + sizeMultiple - 1) / sizeMultiple * sizeMultiple; bytes < top;
             bytes = std::max(2 * bytes, sizeMultiple))
            sizes.values.push_back(bytes);
        sizes.values.push_back(top >= first ? top : last);
        return sizes;
    }
    const Bytes step = oneSize(parts[2]);
    if (step == 0)
        throw InputError("--sizes: the step is 0. Give a step of at least 1 byte.");
    checkSizeCount((last - first) / step + 1);
    for (Bytes bytes = first; bytes <= last; bytes += step)
        sizes.values.push_back(bytes);
    return sizes;
}

} // namespace

Sizes parseSizes(std::string_view text, Bytes sizeMultiple)
{
    Sizes sizes;
    if (const auto parts = split(text, ':'); parts.size() == 2 || parts.size() == 3) {
        sizes = sizeRange(parts, sizeMultiple);
    } else {
        for (const auto& part : split(text, ','))
            sizes.values.push_back(oneSize(part));
        std::ranges::sort(sizes.values);
        sizes.values.erase(std::unique(sizes.values.begin(), sizes.values.end()), sizes.values.end());
        checkSizeCount(std::ssize(sizes.values));
    }
    for (const Bytes bytes : sizes.values)
        if (bytes % sizeMultiple != 0)
            throw InputError("--sizes: {} B is not a whole number of the {}-byte elements that this run sends. "
                             "Use multiples of {}.",
                             bytes, sizeMultiple, sizeMultiple);
    return sizes;
}

} // namespace mpilens
