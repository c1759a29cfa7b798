// A new group most likely meets in the time zone of whoever starts it.

const select = document.querySelector("select[name=time_zone]");
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if ([...select.options].some((option) => option.value === zone)) select.value = zone;
