"""Names of lasting conditions and of common drugs. No training could hold each of them often enough."""

from collections.abc import Sequence

# Written as cues are.
CONDITIONS = """adhd autism autistic asperger's aspergers dyslexia dyslexic dyspraxia dyspraxic dyscalculia ocd ptsd
    bipolar bipolar_disorder schizophrenia tourette's tourettes anorexia bulimia eating_disorder anxiety_disorder
    panic_disorder postnatal_depression postpartum_depression clinical_depression agoraphobia stammer aphasia
    colorblind colourblind color_blind colour_blind legally_blind registered_blind partially_sighted blind_in_one_eye
    deaf hard_of_hearing hearing_loss hearing_aid hearing_aids cochlear_implant cochlear_implants tinnitus anosmia
    glaucoma cataracts macular_degeneration retinopathy detached_retina keratoconus meniere's ménière's
    wheelchair stoma colostomy ileostomy feeding_tube prosthetic_leg prosthesis amputation amputee paraplegic
    cerebral_palsy down_syndrome down's_syndrome spina_bifida muscular_dystrophy multiple_sclerosis
    motor_neurone_disease huntington's alzheimer's alzheimers neuropathy essential_tremor narcolepsy aneurysm
    mini_stroke brain_injury chronic_fatigue chronic_pain long_covid fibromyalgia lupus sjogren's ehlers_danlos marfan
    arthritis rheumatoid_arthritis osteoarthritis psoriatic_arthritis ankylosing_spondylitis osteoporosis osteopenia
    scoliosis sciatica spinal_stenosis slipped_disc herniated_disc hypermobility gout
    hip_replacement knee_replacement new_hip artificial_hip spinal_fusion metal_plate
    heart_failure heart_disease heart_murmur heart_valve heart_bypass triple_bypass angina arrhythmia afib
    atrial_fibrillation cardiomyopathy stent stents implanted_defibrillator hypertension high_blood_pressure
    low_blood_pressure high_cholesterol dvt pulmonary_embolism blood_clot factor_v_leiden raynaud's raynauds lymphoedema
    lymphedema sickle_cell haemophilia hemophilia thalassaemia thalassemia anaemia anemia haemochromatosis
    hemochromatosis g6pd favism von_willebrand copd emphysema cystic_fibrosis pulmonary_fibrosis bronchiectasis
    sleep_apnea sleep_apnoea crohn's crohns colitis ulcerative_colitis ibs diverticulitis gastroparesis reflux
    acid_reflux gerd hiatus_hernia hiatal_hernia gallstones pancreatitis cirrhosis fatty_liver hepatitis hiv
    kidney_disease kidney_failure kidney_stones one_kidney kidney_transplant liver_transplant heart_transplant
    gallbladder gall_bladder spleen gastric_bypass gastric_sleeve hysterectomy mastectomy vasectomy appendectomy
    hypothyroidism hyperthyroidism underactive_thyroid overactive_thyroid hashimoto's hashimotos addison's prediabetes
    prediabetic endometriosis pcos fibroids menopause perimenopause enlarged_prostate incontinence breastfeeding
    eczema psoriasis rosacea vitiligo alopecia immunocompromised immunosuppressed
    cancer breast_cancer prostate_cancer bowel_cancer colon_cancer lung_cancer skin_cancer ovarian_cancer leukaemia
    leukemia lymphoma myeloma melanoma brca remission radiotherapy
    adhs autismus autist autistin legasthenie legastheniker legasthenikerin farbenblind schwerhörig gehörlos arthrose
    rheuma gicht neurodermitis schuppenflechte reizdarm multiple_sklerose morbus_crohn endometriose osteoporose
    vorhofflimmern herzschwäche schlaganfall brustkrebs tdah autista disléxico disléxica dislexia daltónico daltónica
    artritis artrosis hipertensión fibromialgia hipotiroidismo cáncer marcapasos autiste dyslexique daltonien
    daltonienne malentendant malentendante endométriose ostéoporose"""

# The endings of drugs' generic names and of diagnoses, which are much the same in every language of this alphabet.
_ENDINGS = """cillin cilina mycin micina floxacin cyclin formin formina sartan sartán pril statin statina olol dipin
    dipino prazol conazol tidin xaban triptan oxetin zepam codon isolon dnison rtison thyroxin tiroxina fenac fenaco
    profeno umab itis dinit osis cemia aemia opathy myalgia"""
_DRUGS = """statin statins anticoagulant anticoagulants antidepressant antidepressants ssri ssris steroids
    immunosuppressants opioids opiates nsaids sulfa hrt anaesthetic anesthetic anaesthesia anesthesia trimethoprim
    codeine morphine tramadol gabapentin pregabalin gliclazide ozempic wegovy mounjaro semaglutide jardiance
    dapagliflozin lantus furosemide spironolactone digoxin lipitor eliquis xarelto clopidogrel synthroid carbimazole
    sertraline zoloft citalopram escitalopram lexapro prozac venlafaxine mirtazapine bupropion wellbutrin amitriptyline
    lithium quetiapine lamotrigine levetiracetam keppra valproate carbamazepine ritalin methylphenidate adderall vyvanse
    elvanse donepezil levodopa methotrexate humira hydroxychloroquine allopurinol tamoxifen letrozole tamsulosin
    finasteride isotretinoin accutane salbutamol albuterol ventolin montelukast alendronate"""
_MEDICAL_ENDINGS, _OTHER_DRUGS = tuple(_ENDINGS.split()), frozenset(_DRUGS.split())


def has_medical_word(words: Sequence[str]) -> bool:
    has_ending = any(len(word) > 6 and word.removesuffix("e").endswith(_MEDICAL_ENDINGS) for word in words)
    return has_ending or not _OTHER_DRUGS.isdisjoint(words)
