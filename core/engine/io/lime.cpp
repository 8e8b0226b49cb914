#include "core/engine/io/lime.h"

#include <endian.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>

namespace mpilens
{
namespace
{

enum Place : unsigned char { Inside = 0, Begins = 0x80, Ends = 0x40 };

std::string limeHeader(std::string_view type, Bytes length, Place place = Inside)
{
    std::string header(144, '\0');
    const auto store = [&](std::size_t offset, auto number) { std::memcpy(&header[offset], &number, sizeof number); };
    store(0, htobe32(0x456789ab));
    store(4, htobe16(1));
    store(6, place);
    store(8, htobe64(length));
    return header.replace(16, type.size(), type);
}

std::string xmlRecord(std::string_view type, std::string_view root, std::string_view body, Place place = Inside)
{
    const std::string xml = fmt::format("<?xml version=\"1.0\"?><{0}>{1}</{0}>", root, body);
    return limeHeader(type, std::ssize(xml), place) + xml + std::string((8 - xml.size() % 8) % 8, '\0');
}

} // namespace

std::string limeHead(const Lattice& lattice)
{
    return xmlRecord("grid-format", "FieldMetaData",
                     fmt::format("<nd>4</nd><dimension><elem>{}</elem></dimension><boundary><elem>{}</elem></boundary>"
                                 "<floating_point>IEEE64BIG</floating_point><creator>mpilens</creator>",
                                 fmt::join(lattice.dimensions(), "</elem><elem>"),
                                 fmt::join(std::vector<std::string>(4, "PERIODIC"), "</elem><elem>")),
                     Begins) +
           xmlRecord("scidac-record-xml", "emptyUserRecord", "<dummy>0</dummy>") +
           xmlRecord(
               "scidac-private-record-xml", "scidacRecord",
               "<version>1</version><recordtype>0</recordtype><datatype>GRID_D_SpinVector4_ColourVector3</datatype>"
               "<precision>D</precision><colors>3</colors><spins>4</spins><typesize>192</typesize><datacount>1</"
               "datacount>") +
           limeHeader("ildg-binary-data", lattice.totalBytes());
}

std::string limeTail(double sumOfSquares, const std::array<std::uint32_t, 2>& sums)
{
    return xmlRecord("FieldNormMetaData", "FieldNormMetaData", fmt::format("<norm2>{:.8g}</norm2>", sumOfSquares)) +
           xmlRecord("scidac-checksum", "scidacChecksum",
                     fmt::format("<version>1</version><suma>{:x}</suma><sumb>{:x}</sumb>", sums[0], sums[1]), Ends);
}

} // namespace mpilens
