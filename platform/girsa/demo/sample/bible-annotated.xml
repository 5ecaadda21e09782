<?xml version="1.0" encoding="UTF-8"?>
<!-- Constructed for the demo. The lemmas and tags are model-labelled. -->
<osis xmlns="http://www.bibletechnologies.net/2003/OSIS/namespace">
<osisText>
<verse osisID="Gen.1.1">
  <w lemma="ב/ראשית" morph="HR/Ncfsa">בראשית</w>
  <w lemma="ברא" morph="HVqp3ms">ברא</w>
  <w lemma="אלהים" morph="HNcmpa">אלהים</w>
  <w lemma="את" morph="HTo">את</w>
  <w lemma="ה/שמים" morph="HTd/Ncmpa">השמים</w>
  <w lemma="ו/את" morph="HC/To">ואת</w>
  <w lemma="ה/ארץ" morph="HTd/Ncfsa">הארץ</w>
</verse>
<verse osisID="Gen.1.3">
  <w lemma="ו/אמר" morph="HC/Vqw3ms">ויאמר</w>
  <w lemma="אלהים" morph="HNcmpa">אלהים</w>
  <w lemma="היה" morph="HVqj3ms">יהי</w>
  <w lemma="אור" morph="HNcmsa">אור</w>
  <w lemma="ו/היה" morph="HC/Vqw3ms">ויהי</w>
  <w lemma="אור" morph="HNcmsa">אור</w>
</verse>
<verse osisID="Gen.1.4">
  <w lemma="ו/ראה" morph="HC/Vqw3ms">וירא</w>
  <w lemma="אלהים" morph="HNcmpa">אלהים</w>
  <w lemma="את" morph="HTo">את</w>
  <w lemma="ה/אור" morph="HTd/Ncmsa">האור</w>
  <w lemma="כי" morph="HC">כי</w>
  <w lemma="טוב" morph="HAamsa">טוב</w>
  <w lemma="ו/בדל" morph="HC/Vhw3ms">ויבדל</w>
  <w lemma="אלהים" morph="HNcmpa">אלהים</w>
  <w lemma="בין" morph="HR">בין</w>
  <w lemma="ה/אור" morph="HTd/Ncmsa">האור</w>
  <w lemma="ו/בין" morph="HC/R">ובין</w>
  <w lemma="ה/חשך" morph="HTd/Ncmsa">החשך</w>
</verse>
</osisText>
</osis>
