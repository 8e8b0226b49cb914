// The application's font, palettes and style.
#pragma once

namespace mpilens
{

enum class Theme { System, Light, Dark };

void applyTheme(Theme theme);

/// The user's choice, which is remembered.
Theme chosenTheme();
void chooseTheme(Theme theme);

} // namespace mpilens
