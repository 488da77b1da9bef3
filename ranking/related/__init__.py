"""Related articles, through their comments (Wang, Bian, Chang and Tseng) and their own words."""
